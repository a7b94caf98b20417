import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort.text.message import drop_salutations, message_of

OWN = "My parcel never came"
HEADERS = "From: Shop <help@example.com>\nSent: Monday, 3 May 2021 10:04\nTo: Customer\nSubject: Your invoice\n\n"


def message(text):
    return message_of(pl.Series([text]))[0]


@pytest.mark.parametrize(
    "text",
    [
        f'<div class="c"><p dir="auto">{OWN}</p><table><tr><td><img src="a.png" alt="logo"></td></tr></table></div>',
        f"<!DOCTYPE html><html><head><title>Re</title><style>p {{color: red}}</style></head><body>{OWN}</body></html>",
        f"{OWN}<script>if (a < b) track('<p>')</script><!-- <b>note</b> -->",
        "<p>My <b>par</b>cel&nbsp;never &#99;ame<o:p></o:p></p>",
        f"&lt;p&gt;{OWN}&lt;/p&gt;",
        f"<p>{OWN}</p><blockquote><p>Your invoice is ready</p></blockquote>",
        f"{OWN}\n\nOn Mon, 3 May 2021 at 10:04, Shop <help@example.com> wrote:\n> Your invoice\n> is ready",
        f"{OWN}\r\n\r\nOn Mon, May 3, 2021 at 10:04 AM Shop <help@example.com>\r\nwrote:\r\n\r\nYour invoice is ready",
        f"On 03/05/2021, Shop wrote:\n> Your invoice\n> is ready\n\n{OWN}",
        f"{OWN} On Mon, 3 May 2021, Shop wrote: > Your invoice is ready",
        f"{OWN}\nAm 03.05.2021 um 10:04 schrieb Laden <help@example.com>:\n> Ihre Rechnung",
        f"> Your invoice is ready\n{OWN}",
        f"{OWN}\n-----Original Message-----\n{HEADERS}Your invoice is ready",
        f"{OWN}\n\n{HEADERS}Your invoice is ready",
        f"{OWN} {' '.join(HEADERS.split())} Your invoice is ready",
        f"{OWN}\n\nThanks,\nA. Sender\nHead of Billing",
        f"{OWN} Kind regards A. Sender Head of Billing",
        f"{OWN} Thanks, Ann Sender, Head of Billing",
        f"{OWN}\n-- \nHead of Billing",
        f"{OWN}\n\nSent from my iPhone",
    ],
)
def test_only_the_message_is_left(text):
    assert message(text) == OWN


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "if a<b and c>d then <3",
        "Convert List<String> to Map<K, V>",
        "Where does the <script> tag go?",
        "Why is `<b>bold</b>` not bold?",
        "Write to <help@example.com> about R&D",
        "On Monday your agent wrote: we will refund you",
        "Flight from: Rome to: Oslo was late",
        "Time on hold:\n> 3 hours",
        "Hi,\nThanks\nMy parcel never came",
        "Order 12\n--\nMy parcel never came",
        "Late again. Thanks, Example Air, you lost my bag",
        "The photo sent from my iPhone is blurred",
    ],
)
def test_plain_text_is_left_alone(text):
    assert message(text) == text


def test_an_element_that_is_asked_about_outlives_cleaning():
    assert message("How do I centre a <div> tag?") == "How do I centre a div tag?"
    assert message("<p>Is List<String> a <style> tag?</p>") == "Is List<String> a <style> tag?"


@pytest.mark.parametrize(
    "text",
    [
        f"---------- Forwarded message ---------\n{HEADERS}{OWN}",
        f"FYI, see below\n\nThanks,\nA. Sender\n\n{HEADERS}{OWN}",
        f"> {OWN}",
        f"<blockquote>{OWN}</blockquote>",
    ],
)
def test_a_bare_forward_keeps_what_it_forwards(text):
    assert message(text).endswith(OWN)
    assert "example.com" not in message(text)


def test_a_postscript_is_part_of_the_message():
    assert message(f"{OWN}\nRegards,\nA. Sender\nPS: refund it") == f"{OWN}\nPS: refund it"


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from([*"<>&;\n\"' a", "<p>", "</p>", "<!--", "-->", "<![", "&#9", HEADERS])), max_size=4
    )
)
def test_any_text_keeps_something_whatever_its_neighbours(pieces):
    texts = pl.Series([*map("".join, pieces), None], dtype=pl.String)
    given_texts = texts.to_list()
    messages = message_of(texts).to_list()
    assert texts.to_list() == given_texts
    assert messages == [*map(message, given_texts[:-1]), None]
    assert list(map(bool, messages)) == list(map(bool, given_texts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dear City Council,\n\nThe road is loud.", "The road is loud."),
        ("DEAR COUNCILLORS: the road is loud", "the road is loud"),
        ("To the Mayor and City Council,\nThe road is loud.", "The road is loud."),
        ("Dear airline you lost my bag, again", "Dear airline you lost my bag, again"),
        ("To the airport, it took two hours", "To the airport, it took two hours"),
        ("Dear Council,", "Dear Council,"),
    ],
)
def test_only_a_salutation_before_a_message_is_dropped(text, expected):
    assert drop_salutations(pl.Series([text]))[0] == expected
