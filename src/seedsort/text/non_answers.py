"""Answers that decline to answer: "n/a", "no comment", "asdf", "-99"."""

import re
from functools import cache

import polars as pl

from seedsort.numerics import Array
from seedsort.text.names import spoken_name

# In these patterns a space stands for any spaces and punctuation, or for none, and an apostrophe is optional.
_NOTHING = "(?:n[ou]+th?i+n+g*|nothign|nohting|nothng|nthing|notthing|nuffin|nowt|none+|nil+)"
_DO_NOT = "(?:do not|don't|dnt|dont't)"
_KNOW = "(?:kn?ow|knwo|konw|kno|no|remember|recall)"
_COMMENT = "(?:com+[ea]?n?t|coment|commnet|answer|response|opinion|suggestion|remark|feedback|thought|idea)s?"
_ENGLISH = (
    rf"{_NOTHING}(?: (?:else|much|more|further|specific|in particular))?"
    r"(?: (?:to (?:add|say|report|mention|note|suggest|comment(?: on)?)|(?:that )?(?:comes|springs) to mind|"
    r"(?:that )?i can think of))?",
    rf"(?:i have |i've got )?(?:no|{_NOTHING}) (?:(?:further|other|more|additional|particular) )?{_COMMENT}",
    rf"(?:i have |i've got )(?:{_NOTHING}(?: (?:else|more))?(?: to (?:add|say))?|no clue)",
    rf"(?:i )?(?:really )?{_DO_NOT} (?:really )?(?:{_KNOW}|have (?:any|one|an?|"
    rf"anything)(?: {_COMMENT}| to (?:add|say))?)",
    r"(?:i )?(?:can't|can not|couldn't) (?:really )?(?:think(?: of any(?:thing)?(?: else)?)?|say|remember|recall)",
    r"(?:i'm |i am )?(?:not (?:really |too |quite )?(?:sure|shure|certain)|unsure)",
    rf"(?:i'd |i would |i )?(?:prefer|rather) not(?: to)? (?:say|{_COMMENT})|declined? to (?:say|state|{_COMMENT})",
    r"not ap+lic+[ai]ble|does(?: not|n't) apply|not (?:answered|stated|really)|not that i (?:can think|know) of",
    r"n a|n/[ckr]|i d k|idek|d k|(?:i )?dun+o|no+|nope|nah|naw|no clue|who knows|null|nan|\(blank\)|"
    r"no thanks?(?: you)?",
)
_OTHER_LANGUAGES = (
    r"nein|nichts|nix|keine?(?: (?:ahnung|angaben?|antwort|meinung|anmerkung(?:en)?|kommentar))?|k\. a|k/a",
    r"(?:ich )?wei(?:ß|ss) (?:ich |es )?nicht",
    r"non|rien(?: [aà] (?:dire|signaler|ajouter))?|r a s|n[eé]ant|aucune?(?: (?:id[eé]e|commentaire|avis|remarque))?",
    r"(?:je )?(?:ne )?sais pas|nsp|(?:sans|pas d'e?) (?:commentaires?|avis|opinion|objet|r[eé]ponse)",
    r"nada(?: (?:que (?:decir|añadir|agregar)|a (?:declarar|dizer|acrescentar)|m[aá]s))?|ningun[oa]|ni idea|ns/nc",
    r"no\s(?:lo )?s[eé]|no sabe|no contesta|no aplica|sin (?:comentarios?|respuesta|opini[oó]n)",
    r"niente|nulla|nessun[oa]?(?: commento)?|non (?:lo )?so|non saprei|boh",
    r"n[aã]o(?: sei| se aplica)?|nenhuma?|sem coment[aá]rios?",
    r"nee|niets|niks|geen(?: (?:idee|mening|commentaar|opmerking(?:en)?))?|(?:ik )?weet (?:het |ik )?niet|n v t",
    r"nie(?: wiem| dotyczy| mam zdania)?|brak(?: uwag| zdania)?|bez komentarza|nev[ií]m",
    r"nej|inget|ingenting|intet|vet (?:inte|ej|ikke)|ved ikke|ingen kommentar(?:er)?|en (?:tiedä|osaa sanoa)",
    r"нет|ничего|не знаю|без комментариев|无|没有|不知道|特になし|なし",
)
_PADDING = (
    "really|sorry|thanks|thank you|tbh|honestly|at all|at (?:the moment|this time|this point|"
    "present)|(?:right|for) now|"
    "so far|yet|um+|hm+|erm|lol|danke|merci|gracias|grazie"
)
_NAMES_ONLY = (
    r"refused?|refusal|blank|empty|non (?:answer|response)s?|gibberish|nonsense|no text|left blank|unanswered|ref|"
    r"(?:invalid|junk|empty|blank) (?:answer|response)s?"
)
_MARK = r"[\s[:punct:]’´‘“”…–—¿¡。]"

# Survey software writes a negative integer, or 99, 998 and the like, for a missing answer.
_MISSING_VALUE_CODE = r"\s*'?(?:[-−–][0-9]{1,5}|9+[6-9]|77|88+)(?:[.,]0+)?\s*"

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "lkjhgfdsa")
_IN_WORDS = ("wert", "erty")  # as in "Wert" and "property"
_KEY_RUN = "|".join(
    run for row in _KEY_ROWS for at in range(len(row) - 3) if (run := row[at : at + 4]) not in _IN_WORDS
)
_CONSONANT = "[bcdfghjknpqsvwxz]"
_MASHES = (
    rf"(?i:[a-z;]*(?:{_KEY_RUN})[a-z;]*[0-9]*|azerty|x+|z{{3,}}|(?-i:asd)|(?:asd|sdf|dfg|jkl|qwe|"
    rf"zxc){{2,}}|(?:bla+h? ?)+|lorem ipsum)",
    r"(?i:[asdfghjkl;]*(?:[sdfghjkl;]{5}|[dfghjk]{4})[asdfghjkl;]*)",
    # A "j" or "q" between consonants, but not in capitals, where it may be part of an acronym.
    rf"[A-Za-z]?[a-z]*(?:{_CONSONANT}[jq]{_CONSONANT}{{2}}|{_CONSONANT}{{2}}[jq][bdfghjknsv])[a-z]*",
    "|".join(f"[{letter}{letter.upper()}]{letter}{{2,}}|{letter.upper()}{{5,}}" for letter in "abcdefghjklmnopqrstuvy"),
)


def is_non_answer(texts: pl.Series) -> Array:
    """True also where a text is null, or has no letter or digit."""
    texts = texts if texts.dtype == pl.String else texts.cast(pl.String)
    return texts.str.contains(_text_pattern()).fill_null(True).to_numpy()


def is_non_answer_name(name: str) -> bool:
    """Whether the category is meant for non-answers. A bare "no" is taken for the opposite of "yes"."""
    spoken = re.sub(r"^\d+ ", "", spoken_name(name))
    if spoken.lower() in {"no", "nein", "non", "nee", "nie", "não", "nej", "нет", "not really"}:
        return False
    return bool(pl.Series([spoken]).str.contains(f"^{_run_of(_NAMES_ONLY)}$").item())


@cache
def _text_pattern() -> str:
    mash = "|".join(_MASHES)
    mashes = rf"{_MARK}*(?:{mash})(?:{_MARK}+(?:{mash}))*{_MARK}*"
    return rf"^(?:{_run_of()}|{mashes}|{_MISSING_VALUE_CODE}|[^\p{{L}}\p{{N}}]*)$"


def _run_of(*more: str) -> str:
    """One or more non-answers, as in "no, nothing really"."""
    phrase, padding = (
        "(?:" + pattern.replace("'", "['’´`]?").replace(" ", f"{_MARK}*") + ")"
        for pattern in ("|".join([*_ENGLISH, *_OTHER_LANGUAGES, *more]), _PADDING)
    )
    return rf"(?i:{_MARK}*(?:{padding}{_MARK}+)?{phrase}(?:{_MARK}+(?:(?:or\s)?{phrase}|{padding}))*{_MARK}*)"
