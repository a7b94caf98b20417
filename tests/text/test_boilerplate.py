import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from seedsort.text.boilerplate import Boilerplate
from seedsort.text.word_hashes import HashedWords

MESSAGES = pl.read_csv(Path(__file__).parents[2] / "examples" / "airline.csv")["text"].to_list()
DISCLAIMER = "This mail is private and is meant for its addressee alone. Delete it if it reached you by mistake."
BANNER = "WARNING this mail comes from outside the firm so take care with links and attachments"


def learn_and_strip(texts, names=()):
    series = pl.Series(texts)
    return Boilerplate.learn(series, names, salt=7).strip(series).to_list()


def words(text):
    return "".join(letter if letter.isalpha() else " " for letter in text.lower()).split()


def name(rng):
    return " ".join("".join(rng.choices("bdklmnaeiou", k=6)).title() for _ in range(2))


TEMPLATES = {
    "disclaimer": (0.8, lambda text, rng: f"{text}\n\n{DISCLAIMER}"),
    "rare disclaimer": (0.1, lambda text, rng: f"{text} {DISCLAIMER}"),
    "run-in banner": (0.5, lambda text, rng: f"{BANNER} {text}"),
    "rare banner": (0.15, lambda text, rng: f"{BANNER}\n{text}"),
    "both ends": (0.7, lambda text, rng: f"{BANNER} {text} {DISCLAIMER}"),
    "short notice": (0.4, lambda text, rng: f"*** EXTERNAL SENDER ***\n{text}"),
    "run-in notice": (0.3, lambda text, rng: f"{text} Sent from my mobile device"),
    "sender": (
        0.7,
        lambda text, rng: (
            f"{text}\n\n{name(rng)}\n{rng.choice(['Clerk', 'Head of Sales', 'Chief Buyer'])}\n{DISCLAIMER}"
        ),
    ),
    "prefix": (1, lambda text, rng: f"[Web form] {text}"),
    "suffix": (1, lambda text, rng: f"{text} via Helpdesk"),
    "form": (1, lambda text, rng: f"Order number: {rng.randrange(999)}\nYour message: {text}\nMay we call you: yes"),
    "varying signature": (
        0.6,
        lambda text, rng: (
            f"{text}\nWith good wishes from\n{name(rng)}\nAccounts Office, tel {rng.randrange(9999)}\n{DISCLAIMER}"
        ),
    ),
    "several signatures": (
        0.9,
        lambda text, rng: (
            f"{text} "
            + rng.choice(
                ["Senior Buyer, Example Motors Limited", "Please save paper and do not print this mail", DISCLAIMER]
            )
        ),
    ),
}


@pytest.mark.parametrize("rows", [20, 290])
@pytest.mark.parametrize("kind", TEMPLATES)
def test_what_repeats_is_stripped_and_the_message_stays(kind, rows):
    (share, template), rng = TEMPLATES[kind], random.Random(0)
    messages = MESSAGES[:rows]
    texts = [template(text, rng) if row < share * rows else text for row, text in enumerate(messages)]
    assert list(map(words, learn_and_strip(texts))) == list(map(words, messages))


@pytest.mark.parametrize(
    "said",
    [
        ["too expensive"] * 10 + [f"too expensive. {text}" for text in MESSAGES[:200]],
        [f"I would like to close my account because {text}" for text in MESSAGES[:40]],
        [f"Billing question\n{text}" for text in MESSAGES[:60]],
        [f"Email not sent. {text}" for text in MESSAGES[:40]],
        [f"{text} Would not recommend." for text in MESSAGES[:40]],
        [f"{text} RT @news: {DISCLAIMER}" for text in ["", "", "", "wow", "so sad", "read this", "oh no", "look"] * 4],
        [f"Order {number} was sent to the wrong house and nobody will tell me where" for number in range(40)],
    ],
    ids=["whole answer", "opening", "subject", "fault", "verdict", "retweets", "near-copies"],
)
def test_what_many_people_say_is_evidence(said):
    texts = said + MESSAGES[: 0 if len(said) > 200 else 150]
    assert learn_and_strip(texts) == texts


def test_a_message_that_recurs_under_several_signatures_stays():
    signatures = [DISCLAIMER, BANNER, "Please save paper and do not print this mail"]
    texts = [f"{text}\n{signature}" for text in MESSAGES[:12] for signature in signatures]
    assert list(map(words, learn_and_strip(texts))) == [words(text) for text in MESSAGES[:12] for _ in signatures]


def test_a_name_is_never_boilerplate():
    texts = [f"Sent through the lost luggage form on the website of the airline: {text}" for text in MESSAGES[:50]]
    assert words(learn_and_strip(texts, ["Lost luggage"])[0]) == ["lost", "luggage", *words(MESSAGES[0])]


def test_new_texts_are_stripped_one_by_one_from_the_hashes_alone():
    learnt = Boilerplate.learn(pl.Series([f"{text}\n{DISCLAIMER}" for text in MESSAGES[:50]]), salt=3)
    restored = Boilerplate(learnt.hashes.copy(), 3)
    texts = [f"refund {DISCLAIMER.upper()}", DISCLAIMER, None, "", "it is meant for me"]
    expected = ["refund", *texts[1:]]
    assert restored.strip(pl.Series(texts * 3000)).to_list() == expected * 3000
    assert [restored.strip(pl.Series([text], dtype=pl.String))[0] for text in texts] == expected


def test_the_salt_changes_every_hash():
    texts = pl.Series([f"{text}\n{DISCLAIMER}" for text in MESSAGES[:50]])
    first, second = (Boilerplate.learn(texts, salt=salt).hashes for salt in (1, 2))
    assert len(first) == len(second) > 0
    assert not np.intersect1d(first, second).size


def test_hashes_stay_as_stored_models_have_them():
    assert HashedWords.of(["Grüße an 12 Büros"], salt=1).phrase_hash(0, 4) == 4369032827574207911


@pytest.mark.parametrize("texts", [[], [None], [""], ["..."], ["one"], ["the same"] * 30])
def test_nothing_is_learnt_from_next_to_nothing(texts):
    assert not Boilerplate.learn(pl.Series(texts, dtype=pl.String)).hashes.size
