import pytest

from seedsort.text.names import is_catch_all, spoken_name


@pytest.mark.parametrize(
    ("name", "spoken"),
    [
        ("HumanResources", "Human Resources"),
        ("ITSupport", "IT Support"),
        ("lateFlight", "late Flight"),
        ("card_not_working", "card not working"),
        ("lost-luggage", "lost luggage"),
        ("99 - Other", "Other"),
        ("Q3_other", "Other"),
        ("Q3_2_waiting_time", "waiting time"),
        ("1. Price", "Price"),
        ("1.2: Price", "Price"),
        ("01_price", "price"),
        ("A2) Delivery", "Delivery"),
        ("(104) Waiting", "Waiting"),
        ("Waiting (104)", "Waiting"),
        ("4. 3D printing", "3D printing"),
        ("2_factor_authentication", "2 factor authentication"),
    ],
)
def test_names_are_read_as_words(name, spoken):
    assert spoken_name(name) == spoken


def test_names_that_are_already_spoken_stay():
    names = (
        "401k|401(k)|3D printing|COVID-19|iPhone|iOS|macOS|C++|B2B|24/7 support|"
        "2 factor authentication|5 stars|104|Q3|A2|"
        "e-mail|check-in|JavaScript|PayPal|APIs|PhD|404 errors|2.4 GHz|18 - 24|E. coli|10-year bonds|McDonald"
    )
    assert [name for name in names.split("|") if spoken_name(name) != name] == []


def test_catch_alls():
    meant = (
        "other|Others|misc.|Miscellaneous|none of the above|Other (please specify)|something else|"
        "uncategorised|99 - Other|"
        "Q3_other|97 other|Other/misc|NoneOfTheAbove|Sonstiges|Autre (précisez)|otros|其他"
    )
    others = "other fees|mother|other people|general|none|Other (billing)|fees and other|99"
    assert [name for name in f"{meant}|{others}".split("|") if is_catch_all(name)] == meant.split("|")
