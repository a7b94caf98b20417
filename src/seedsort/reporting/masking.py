"""Replace e-mail addresses, phone numbers, card numbers and account numbers in text that a report quotes.

The patterns run on Polars' regex engine, whose time is linear in the text. They match by form, not by checksum or
numbering plan, so that a mistyped number is masked too.
"""

import re
from collections import Counter

import polars as pl

EMAIL_MASK, NUMBER_MASK = "[e-mail]", "[number]"

_MIN_DIGITS = 7
_MARKER = "\ue000"  # a private-use character that delimits candidates
_AT, _DOT = r"\s?[\[({]at[\])}]\s?", r"(?:\.|\s?[\[({]dot[\])}]\s?)"
_EMAIL = rf"(?i)[\w.%+'’-]+(?:[@＠]|%40| @ |{_AT})[\w-]+(?:{_DOT}[\w-]+)*{_DOT}\p{{L}}{{2,}}"
_IBAN = r"\b[A-Za-z]{2}\d{2}(?:[A-Za-z\d]{11,30}|[ -]?[A-Za-z\d]{4}(?:[ -][A-Z\d]{4}){2,6}(?:[ -][A-Z\d]{1,3})?)\b"
_CURRENCY = r"[$£¥€₩₪₫₱₴₹₺₽元円]|\b(?:usd|eur|gbp|chf|inr|jpy|cad|aud|rs\.?|dollars?|euros?|pounds|rupees|yen)(?!\w)"
_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:19|20)\d\d"
_DATE = "|".join(
    rf"{_YEAR}{mark}{_MONTH}{mark}{_DAY}|(?:{_DAY}{mark}{_MONTH}|{_MONTH}{mark}{_DAY}){mark}(?:{_YEAR}|\d\d)"
    for mark in ("-", "/", r"\.")
)
_DIGIT_RUN = r"[+＋]?(?:\(\+?\d+\)\s?)?\d+(?:(?:\)?\s{0,2}[\p{Pd}−/_·*]?\s{0,2}\(?|[.,:]| \. )\d+)*"
_CANDIDATE = rf"{_IBAN}|{_DIGIT_RUN}"
_CURRENCY_PREFIX = re.compile(rf"(?i)(?:{_CURRENCY}) ?$")
_CURRENCY_SUFFIX = re.compile(rf"(?i) ?(?:{_CURRENCY})(?!{_MARKER})")
_CONTEXT_LENGTH = 10

# Dates, clock times, years and amounts. They are removed from a candidate before its digits are counted.
_ORDINARY_NUMBER = re.compile(
    rf"(?<![\d.])(?:(?<!\d[-/])(?:{_DATE})(?![-/.]\d)|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
    r"|\d{1,3}(?:,\d{2,3}){0,3},\d{3}(?:\.\d\d?)?|(?:\d{1,3}(?:\.\d{3}){1,2}|\d{1,7}),\d\d?"
    r"|\d{1,7}\.\d\d?(?!\.\d)|0\.\d+(?!\.\d))(?!\d)"
)
_ORDINARY_SEQUENCE = re.compile(
    rf"{_YEAR}(?:\W{{1,3}}{_YEAR})+|{_YEAR}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])|[1-9]\d{{0,2}}0{{4,6}}"
    rf"|[1-9]\d?(?:[ .]\d{{3}})[ .]000|\d{{0,3}}0\W{{1,3}}\d{{1,3}}00|{_MONTH}[/.]{_YEAR}\W{{1,3}}{_MONTH}[/.]{_YEAR}"
    rf"|{_DAY}[/.]{_DAY}\.? ?[-–] ?{_DAY}[/.]{_DAY}(?:[/.]{_YEAR})?|(?:{_DATE})\W{{1,3}}(?:{_DATE})"
    rf"|{_DAY} {_DAY} {_YEAR}"
)
_MAX_AMOUNT_DIGITS = 9


def mask_identifiers(texts: pl.Series) -> pl.Series:
    """Return `texts` with each identifier replaced by `EMAIL_MASK` or `NUMBER_MASK`."""
    delimited = (
        texts.str.replace_all(rf"[{_MARKER}\u200b\u2060\u00ad\u202a-\u202e]", "")
        .str.replace_all(_EMAIL, EMAIL_MASK)
        .str.replace_all(_CANDIDATE, f"{_MARKER}${{0}}{_MARKER}")
    )
    return pl.Series(texts.name, [text and _mask_candidates(text) for text in delimited], pl.String)


def remove_masks(texts: pl.Series) -> pl.Series:
    """Remove the masks, so that their words do not become keywords."""
    return texts.str.replace_many([EMAIL_MASK, NUMBER_MASK], [" ", " "])


def mask_names(names: list[str]) -> list[str]:
    """Mask distinct `names`, and number those that become equal: `[e-mail] 1`, `[e-mail] 2`."""
    masked = mask_identifiers(pl.Series(names, dtype=pl.String)).to_list()
    totals, counts, result = Counter(masked), Counter[str](), []
    for name in masked:
        counts[name] += 1
        result.append(f"{name} {counts[name]}" if totals[name] > 1 else name)
    return result


def _mask_candidates(text: str) -> str:
    def replace_candidate(match: re.Match[str]) -> str:
        start, end = match.span()
        prefix = _CURRENCY_PREFIX.search(text, max(start - _CONTEXT_LENGTH, 0), start)
        has_currency = bool(prefix or _CURRENCY_SUFFIX.match(text, end))
        return NUMBER_MASK if _is_identifier(match[1], has_currency=has_currency) else match[1]

    return re.sub(f"{_MARKER}([^{_MARKER}]*){_MARKER}", replace_candidate, text)


def _is_identifier(candidate: str, *, has_currency: bool) -> bool:
    digit_count = _count_digits(candidate)
    if digit_count < _MIN_DIGITS or _ORDINARY_SEQUENCE.fullmatch(candidate):
        return False
    if has_currency and digit_count <= _MAX_AMOUNT_DIGITS:
        return False
    if candidate[0] in "+＋" and "," not in candidate:
        return True
    return _count_digits(_ORDINARY_NUMBER.sub("", candidate)) >= _MIN_DIGITS


def _count_digits(text: str) -> int:
    return sum(map(str.isdecimal, text))
