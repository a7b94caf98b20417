"""Take the markup of social media and the web out of texts."""

from html.entities import codepoint2name

import polars as pl

from seedsort.numerics import Array

_ENTITIES = {f"&{name};": chr(code) for code, name in codepoint2name.items()}
_ENTITIES |= {"&apos;": "'", "&#39;": "'", "&#039;": "'", "&#x27;": "'", "&#8217;": "'", "&#34;": '"'}
_LINKS_AND_MENTIONS = r"(?:https?://|(?-u:\b)www\.)[!-~]+|[a-z0-9_.+-]*@[a-z0-9_]+(?:\.[a-z0-9-]+)*"
_TAGS = r"</?(?:a|b|br|div|em|i|li|p|span|strong|ul)(?: [a-z]+=[^<>]*)? ?/?>"
_WORD_IN_HASHTAG = r"((?:^|\W)#[\p{Lu}\p{N}]*\p{Ll}+|(?:^|\W)#\p{Lu}+?)(\p{Lu}\p{Ll})"
_LONGEST_HASHTAG = 8  # words


def _running_text(text: pl.Expr) -> pl.Expr:
    return (
        text.str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all("’", "'", literal=True)
        .str.replace_all("ß", "ss", literal=True)  # as its capital is SS
        .str.replace_all(f"{_LINKS_AND_MENTIONS}|{_TAGS}", " ")
        .str.replace_all(r"(?:^|[\s_]+)#+|[\s_]{2,}|[^\S ]|_", " ")
        .str.replace(r"^[^\p{L}\p{N}]*$", "")
        .str.strip_chars()
        .fill_null("")
    )


def _unpacked(text: pl.Expr) -> pl.Expr:
    """`#LostLuggage` becomes `#Lost #Luggage`, one word a pass, and `&amp;` becomes `&`."""
    for _ in range(_LONGEST_HASHTAG):
        text = text.str.replace_all(_WORD_IN_HASHTAG, "${1} #${2}")
    return text.str.to_lowercase().str.replace_many(_ENTITIES)


_TEXT = pl.col("text")
_USUAL = _running_text(_TEXT), _TEXT.str.contains(rf"{_WORD_IN_HASHTAG}|&[#A-Za-z0-9]+;").alias("packed")
_UNPACKING = _running_text(_unpacked(_TEXT))


def clean(texts: pl.Series) -> pl.Series:
    """Lower-case running text. It is empty where a text has no letter or digit, and so no evidence."""
    frame = texts.cast(pl.String).to_frame("text")
    cleaned, packed = frame.select(_USUAL).get_columns()
    if packed.any():  # unpacking is slow, so only the texts that need it go through it
        cleaned.scatter(packed.arg_true(), frame.filter(packed).select(_UNPACKING).to_series())
    return cleaned


def distinct_rows(cleaned: pl.Series) -> Array:
    """The first row of each different text that holds evidence."""
    return (cleaned.is_first_distinct() & (cleaned != "")).arg_true().to_numpy()
