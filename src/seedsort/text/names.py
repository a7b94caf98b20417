"""Categories' names as people write them: with codes, in CamelCase, or as a catch-all."""

import re

_CODE = r"(?:[A-Za-z]{1,3}[-_]?)?\d+(?:[._]\d+)*[a-z]?"
_LEADING_CODE = re.compile(
    rf"""(?:
        [(\[](?:{_CODE}|[A-Za-z])[)\]]\s*[-–—:.]?                # (104) Waiting
      | (?!(?i:ps|mp|co|gpt|web|ios|k|i)-?\d|401k){_CODE}(?:\s*[):=|]|\.(?!\d)|\s+[-–—]\s)  # A2) Delivery, 99 - Other
      | -\d+\s*[-–—:=]?\s                                        # -9 Refused
      | [A-Za-z]\)|[a-z]\.\s(?=[A-Z])                            # b) Delivery
      | (?:[A-Z]{{1,3}}|[qv])\d+(?:[._]\d+)*[a-z]?_              # Q3_other
      | (?:0\d+|\d{{3,}}|9\d)_|0\d+[\s-]|\d+[-_](?=[A-Z][a-z])   # 01 price, 3-Price
    )\s*(?=[^\W\d_]|\d+[^\W\d_])""",
    re.VERBOSE,
)
_TRAILING_CODE = re.compile(r"\s+[(\[](?:code\s*)?\d{1,3}[)\]]$", re.IGNORECASE)
_WORD_START = re.compile(
    r"(?<=[a-zß-ÿ]{2})(?=[A-ZÀ-Þ])|(?<=[A-Z][a-z])(?<!Mc)(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"
)
_KEBAB = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)+")
# Words that are spelt with a capital or a hyphen inside.
_COMPOUND = re.compile(
    r"(?:java|type|power|word|share|pay|you|git|linked|whats|tik|fed|play|master|mac|air|drop|face|sales|one|"
    r"postgre|my|no|mongo|graph|dev|wi|chat|open|node|tensor|py|num|fin|bit|snap)"
    r"(?:script|point|shell|press|pal|tube|hub|lab|in|app|tok|ex|station|card|book|os|pods|box|time|force|drive|"
    r"note|sql|db|ql|ops|fi|gpt|ai|js|flow|torch|py|tech|coin|chat)|[ex]-\w+|(?:non|anti|co|pre|re|self|wi|sci)-\w+|"
    r"\w+-(?:in|out|up|on|off)",
    re.IGNORECASE,
)
_CATCH_ALL = re.compile(
    r"""(?:(?:all|any|some)\ )?(?:others?|misc|miscellaneous|miscellany)
        (?:\ (?:reasons?|comments?|issues?|topics?|answers?|responses?|mentions?|categor(?:y|ies)|things?|feedback))?
      | (?:something|anything|everything|all)\ else | none\ of\ (?:the\ above|these|those|them) | the\ rest
      | un(?:categori[sz]ed|classified|classifiable|sorted|coded|codable|codeable) | catch\ ?all | no\ category
      | not\ (?:listed(?:\ above)?|elsewhere\ classified|otherwise\ specified|categori[sz]ed|classified)
      | sonstiges?|anderes?|verschiedenes|autres?|divers|otr[oa]s?|varios|altr[oiae]|varie|outr[oa]s?|diversos
      | overige?|anders|inne|pozostałe|övrigt|annat|andet|annet|muu|jiné|ostatní|другое|прочее|其他|其它|その他|기타""",
    re.VERBOSE,
)
_INSTRUCTION = re.compile(
    r"\b(?:please|pls|bitte|veuillez|por favor)\b.*|\b(?:specify|specified$(?<!otherwise specified)|write[ -]in|"
    r"précise[rz]|especifi\w+|specificare|namelijk|und zwar)\b.*"
)
_QUALIFIERS = frozenset({"general", "unknown", "unclear", "none", "various", "unspecified"})


def spoken_name(name: str) -> str:
    """The name as words, without its code. A name that is only a code stays as it is."""
    spoken = name.strip()
    for _ in range(2):  # a question's code may come before the answer's
        if code := _LEADING_CODE.match(spoken):
            spoken = spoken[code.end() :]
    spoken = _TRAILING_CODE.sub("", spoken)
    if _KEBAB.fullmatch(spoken) and not _COMPOUND.fullmatch(spoken):
        spoken = spoken.replace("-", " ")
    words = spoken.replace("_", " ").split()
    spoken = " ".join(word if _COMPOUND.fullmatch(word) else _WORD_START.sub(" ", word) for word in words)
    return "Other" if _is_coded_other(name) else spoken or name


def is_catch_all(name: str) -> bool:
    """Whether the category is meant for whatever fits no other. "Other fees" is not: it is about fees."""
    plain = _INSTRUCTION.sub("", spoken_name(name).lower())
    parts = [" ".join(re.findall(r"[^\W\d_]+", part)) for part in re.split(r"[/,&(]| - | or | and ", plain)]
    parts = [part for part in parts if part and part not in _QUALIFIERS]
    is_part_catch_all = [bool(_CATCH_ALL.fullmatch(part)) for part in parts]
    # "Anecdotes/miscellaneous" takes what is left too, as "fees (other)" and "other/fees" need not.
    return bool(parts) and (all(is_part_catch_all) or ("/" in plain and parts[-1].startswith("misc")))


def _is_coded_other(name: str) -> bool:
    """Before "other", a number is a code even with no mark after it, as it is not in "5 stars"."""
    return bool(re.fullmatch(rf"{_CODE}[ _-]others?|others?[ _-]{_CODE}", name.strip(), re.IGNORECASE))
