import polars as pl

from seedsort.text.non_answers import is_non_answer, is_non_answer_name


def test_non_answers_are_found():
    texts = (
        "n/a|N.A.|#N/A|None.|no comment|No coments!|idk|nothing really|Not sure, sorry|-|???|xxx|"
        "asdf|asdfghjkl|sdkjfhskdjf|"
        "jjjj|qwerty|dont know|I don’t know|nothin|no, nothing to add|can't think of anything|keine Ahnung|weiß nicht|"
        "je ne sais pas|RAS|no sé|sin comentarios|niente|não sei|n.v.t.|nie wiem|"
        "-99|-77| -1 |−66|-999.00|99|9998|"
    )
    series = pl.Series([*texts.split("|"), None])
    assert series.filter(~is_non_answer(series)).to_list() == []


def test_short_answers_are_answers():
    texts = (
        "football|price|IT|TV|no delivery|nothing arrived|nothing works|not sure how to pay|"
        "no reply|nose|salads|flasks|"
        "property|Wert|HTML|ASD|slowwwwww|mysql|SMTP|CRM|AAA|DBA|rhythms|strengths|"
        "Geschichtsschreibung|phlebotomist|ok|yes|5|007|-5 degrees|99 problems|C++|Xbox|价格"
    )
    series = pl.Series(texts.split("|"))
    assert series.filter(is_non_answer(series)).to_list() == []


def test_categories_meant_for_non_answers():
    meant = [
        "no comment",
        "N/A",
        "don't know",
        "none",
        "nothing",
        "no answer",
        "98 - DK/refused",
        "NoResponse",
        "99 Refused",
    ]
    others = ["no", "no delivery", "other", "refund refused", "comments", "none of the above", "price"]
    assert [name for name in meant + others if is_non_answer_name(name)] == meant
