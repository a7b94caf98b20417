"""What the sender of a mail or ticket wrote, without its markup, the thread that it quotes and its sign-off."""

# ruff: noqa: SIM905
import re

import polars as pl

from seedsort.text.markup import visible_text
from seedsort.text.rewriting import rewrite_matching

_WROTE = "wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|napisał"
_FROM = "From|Von|De|Da|Van|Od|Från|Fra"
_SENT = "Sent|Date|Gesendet|Datum|Envoyé|Enviado|Enviado el|Fecha|Inviato|Data|Verzonden|Skickat|Sendt"
_TO = "To|Cc|Bcc|Reply-To|Importance|An|À|Para|A|Aan|Do|Till|Til"
_SUBJECT = "Subject|Betreff|Objet|Asunto|Oggetto|Assunto|Onderwerp|Temat|Ämne|Emne"
_EARLIER_MESSAGE = (
    "original message|forwarded message|reply message|ursprüngliche nachricht|weitergeleitete nachricht|"
    "message d'origine|message transféré|mensaje original|mensaje reenviado|messaggio originale|"
    "mensagem original|oorspronkelijk bericht|please (?:type your )?reply above this line"
)
_REGARDS = (
    "(?:Kind(?:est)?|Best|Warm(?:est)?) [Rr]egards|Yours (?:[Ss]incerely|[Ff]aithfully)|Mit freundlichen Grü(?:ß|ss)en"
)
_FAREWELL = (
    r"(?:with |thanks (?:and|&) )?(?:kind(?:est)? |best |warm(?:est)? )?regards|(?:all the )?best(?: wishes)?|"
    r"(?:many )?thanks(?: again| in advance)?|thank you|cheers|sincerely(?: yours)?|yours(?: \w+ly)?|"
    r"(?:mit )?(?:freundlichen?|viele|beste|liebe) grü(?:ß|ss)en?|(?:bien )?cordialement|(?:un )?saludos?|"
    r"atentamente|cordiali saluti|atenciosamente|met vriendelijke groet(?:en)?"
)
_DEVICE = r"Sent from my (?:iPhone|iPad|Android|Samsung|Galaxy|BlackBerry)|Get Outlook for (?:iOS|Android)"
_MAY_HOLD_MORE = rf"[<\n\r]|&#?[0-9A-Za-z]+;|--|(?:{_WROTE}|{_SENT}) ?:|schrieb|schreef|skrev|{_REGARDS}|{_DEVICE}"
_MAY_HOLD_MORE += "|Thanks|Regards|Cheers|Sincerely"

# A date in figures, or an address, tells a mail program's line from "On Monday your agent wrote: ...".
_STAMP = r"(?:\d:\d\d|\b(?:19|20)\d\d\b|\d[/.]\d\d?[/.]\d\d|\w@\w)"
_THREAD = re.compile(
    rf"\b(?:On|Am|Le|El|Il|Em|Op|Den|W dniu) (?=[^\n]{{0,20}}\d|[^\n]{{0,60}}@)(?=[^\n]{{0,100}}?{_STAMP})"
    rf"(?:(?!\bOn )[^\n]){{1,160}}?(?:\n[^\n]{{0,80}}?)??\b(?:{_WROTE})\b(?:[^\n:]{{0,100}}):"
    rf"|^(?!>)(?:(?! On )[^\n]){{0,160}}\b(?:{_WROTE}) ?:(?= ?\n\s{{0,9}}>)"
    rf"|(?<!-)-{{2,40}} ?(?i:{_EARLIER_MESSAGE}) ?-*+|^Begin forwarded message:"
    rf"|(?P<headers>\b(?:{_FROM}) ?:(?=[^\n]{{1,160}}?\s(?:(?:{_TO}|"
    rf"{_SUBJECT}) ?:[^\n]{{0,200}}\s){{0,3}}\*?(?:{_SENT}) ?:"
    rf"[\s\S]{{0,400}}?\b(?:{_SUBJECT}|{_TO}) ?:))",
    re.MULTILINE,
)
_HEADER_LINE = re.compile(
    rf"^\*?(?:{_FROM}|{_SENT}|{_TO}) ?:(?![^\n]*\b(?:{_SUBJECT}) ?:)[^\n]{{0,200}}\n", re.MULTILINE
)
_UP_TO_SUBJECT = re.compile(rf"\A[^\n]{{0,400}}?\b(?:{_SUBJECT}) ?:(?: ?(?i:re|fwd?|aw|wg):)*")
_QUOTED_LINE = re.compile(r"^[ \t]*+>(?! ?[$£€]?\d+ ?[a-z%]|[_.:<=])[^\n]*\n?", re.MULTILINE)  # not "> 3 hours"
_QUOTE_MARK = re.compile(r"^[ \t]*+> ?", re.MULTILINE)
_NAME = r"[A-ZÀ-Þ][\w.'’-]*+"
_SIGN_OFF = re.compile(
    rf"^(?i:{_FAREWELL})[,.!]?[ \t]*+\n\s*+(?!I\b){_NAME}(?: {_NAME}){{0,3}}[ \t]*+(?:$|[|,–-])"
    rf"|(?:\b(?:Thanks|Regards|Cheers|Sincerely),? | -- ){_NAME} {_NAME} ?[,|] (?!I\b){_NAME}"
    rf"|^-- $|^--\n{_NAME} {_NAME}$|\b(?:{_REGARDS}),? {_NAME}|(?:{_DEVICE})(?=[^\n]{{0,30}}\s*+\Z)",
    re.MULTILINE,
)
_POSTSCRIPT = re.compile(r"\bP\.?S\b[.:]? [^\n]*")
_WORD = re.compile(r"[^\W\d_]+")
_GREETING = re.compile(r"\A\s*+(?i:hi|hello|hey|dear)(?: [\w.]+){0,3}[,!]?[ \t]*+\n")
_POINTING_WORDS = frozenset(
    "a above advise again all an any anyone as at attached below can chasing could customer email fao follow "
    "following for forwarded forwarding from fw fwd fyi handle hello help hi into look mail message my news on one "
    "per please pls re see take team thank thanks the this up update updates with you".split()
)
_DEEPEST_QUOTE = 4
_DEAR = r"dear|sehr geehrte[rs]?|chère?s?|chers?|estimad[oa]s?|geachte|gentil[ei]"
_ADDRESSEE_WORD = r"(?: [\w.&/'’-]+)"
# A salutation ends its line, or is short and ends with a comma or a colon. The group is the message's first character.
_SALUTATION = (
    rf"(?i)\A\s*(?:(?:{_DEAR}){_ADDRESSEE_WORD}{{1,3}}[,:] "
    rf"|(?:{_DEAR}){_ADDRESSEE_WORD}{{1,3}}[ \t]*\n"
    rf"|(?:{_DEAR}|to (?:the|whom|all)|attn:?){_ADDRESSEE_WORD}{{1,7}}[,:][ \t]*\n)\s*(\S)"
)


def drop_salutations(messages: pl.Series) -> pl.Series:
    """Remove an opening such as "Dear City Council,", whose addressee is not the subject of the message."""
    return messages.str.replace(_SALUTATION, "${1}")


def message_of(texts: pl.Series) -> pl.Series:
    """Each text's own message. One that only points to what it quotes ("FYI, see below") gains the quoted message."""
    return rewrite_matching(texts, _MAY_HOLD_MORE, _message)


def _message(text: str) -> str:
    text = visible_text(text).replace("\r\n", "\n").replace("\r", "\n")
    rest, parts = text, []
    for _ in range(_DEEPEST_QUOTE):
        own, quoted = _own_and_quoted(rest)
        parts.append(_without_sign_off(own).strip())
        if not quoted or _says_something(parts[-1]):
            break
        rest = _QUOTE_MARK.sub("", quoted)
    else:
        parts.append(rest)
    return "\n".join(filter(None, parts)) or text


def _own_and_quoted(text: str) -> tuple[str, str]:
    unquoted = _QUOTED_LINE.sub(lambda line: ">" + " " * (len(line[0]) - 2) + "\n"[: len(line[0]) - 1], text)
    if start := _THREAD.search(unquoted):
        before, after = text[: start.start()], text[start.start() if start["headers"] else start.end() :].lstrip()
        if not (after.startswith(">") and "\n" in after):
            quoted = _UP_TO_SUBJECT.sub("", _HEADER_LINE.sub("", after).lstrip())
            return _QUOTED_LINE.sub("", before), quoted
        text = f"{before}\n{after}"  # the quotation is marked, so a reply may stand below it
    return _QUOTED_LINE.sub("", text), "".join(_QUOTED_LINE.findall(text))


def _without_sign_off(text: str) -> str:
    sign_off = _SIGN_OFF.search(text)
    if not sign_off:
        return text
    before, signature = text[: sign_off.start()], text[sign_off.start() :]
    if not _says_something(before) and len(signature) > 40 and not _WORD.search(_GREETING.sub("", before)):
        return text  # the message may be still to come
    return "\n".join([before.rstrip(), *_POSTSCRIPT.findall(signature)])


def _says_something(text: str) -> bool:
    return any(word[0].lower() not in _POINTING_WORDS for word in _WORD.finditer(_GREETING.sub("", text)))
