import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort.errors import SeedsortError
from seedsort.seeds import Category, as_seeds, changes, format_seeds, name_key, parse_seeds, read_seeds_text
from seedsort.seeds.editing import add_category, add_seed, drop_seed, rewritten, write_seeds_text
from seedsort.seeds.typed import comments_in

quick = settings(derandomize=True, deadline=None, database=None, max_examples=100)
texts = st.text(max_size=6) | st.text("ab #:,[]{}'\"“”\\\n-&*@!|>?", max_size=8)
lists = st.lists(texts, max_size=3)
details = st.fixed_dictionaries({}, optional=dict.fromkeys(["seeds", "not", "requires", "examples"], lists))


def edited(text, change, *arguments):
    renamed = dict([arguments]) if change is changes.rename else None
    return rewritten(text, change(parse_seeds(text, at_least=0), *arguments), renamed)


@st.composite
def any_seeds(draw):
    suffixes = draw(st.lists(texts.filter(lambda text: text.isprintable() and "|" not in text), min_size=3, max_size=3))
    first, parent, child = (f"c{index}{suffix}" for index, suffix in enumerate(suffixes))
    return as_seeds({first: draw(details), parent: {**draw(details), "children": {child: draw(details)}}})


@quick
@given(any_seeds(), texts, texts)
def test_formatted_seeds_read_back_equal(seeds, comment, header):
    text = format_seeds(seeds, {leaf.name: comment for leaf in seeds.leaves()}, header)
    assert parse_seeds(text) == as_seeds(seeds.to_dict()) == seeds


@quick
@given(any_seeds(), texts.filter(str.split), st.integers(0, 1))
def test_adding_then_dropping_a_seed_changes_nothing_else(seeds, seed, index):
    leaf = seeds.leaves()[index]
    seed = f"{seed} new"
    text = add_seed(format_seeds(seeds) + "# the end\n", leaf.name, seed)
    assert name_key(parse_seeds(text).leaves()[index].seeds[-1]) == name_key(seed)
    text = drop_seed(text, leaf.name, seed)
    assert parse_seeds(text) == seeds
    assert text.endswith("# the end\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a:   # why\n", "a: [new]   # why\n"),
        ("a\n", "a: [new]\n"),
        ("a: []\n", "a: [new]\n"),
        ("a: [x, #tag]  # why\n", "a: [x, #tag, new]  # why\n"),
        ("a: x, y  # why\n", "a: x, y, new  # why\n"),
        ("a:\n  - x  # why\n", "a:\n  - x  # why\n  - new\n"),
        ("a:\n  not: [x]\n", "a:\n  seeds: [new]\n  not: [x]\n"),
        ("a:\n  Seeds: [x]\n", "a:\n  Seeds: [x, new]\n"),
        ("p:\n  children: {a: , c: }\n", "p:\n  children: {a: [new], c: }\n"),
        ("p:\n  children:\n    - a\n", "p:\n  children:\n    - a: [new]\n"),
        ("a: [New]\n", "a: [New]\n"),
    ],
)
def test_add_seed_keeps_the_layout(before, after):
    assert add_seed(f"# top\nz:\n{before}# end\n", "A", "new") == f"# top\nz:\n{after}# end\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: [old, x]  # why\n", "a: [x]  # why\n"),
        ("a: [x, Old]\n", "a: [x]\n"),
        ("a: [old]\n", "a:\n"),
        ("a: x, old, y\n", "a: x, y\n"),
        ("a: old  # why\n", "a:  # why\n"),
        ("a:\n  - old\n  - x\n", "a:\n  - x\n"),
        ("a:\n  - x  # why\n  - old\n", "a:\n  - x  # why\n"),
    ],
)
def test_drop_seed_keeps_the_layout(before, after):
    assert drop_seed(f"z:\n{before}# end\n", "a", "old") == f"z:\n{after}# end\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", 'new: ["#x"]\n'),
        ("a:  # why", 'a:  # why\nnew: ["#x"]\n'),
        ("- a\n", '- a\n- new: ["#x"]\n'),
        ("categories:\n  a:\n", 'categories:\n  a:\n  new: ["#x"]\n'),
    ],
)
def test_add_category(before, after):
    assert add_category(before, "new", ["#x"]) == after


def test_a_shared_list_is_edited_for_one_category_only():
    text = add_seed("a: &both [x]  # why\nb: *both\n", "b", "y")
    assert parse_seeds(text).to_dict() == {"a": ["x"], "b": ["x", "y"]}
    assert "# why" in text


def test_the_comment_of_a_dropped_seed_is_kept():
    text = drop_seed("a:\n  - old  # why\n  - x\nb:\n", "a", "old")
    assert parse_seeds(text).to_dict() == {"a": ["x"], "b": []}
    assert "# why" in text


@pytest.mark.parametrize(
    "others",
    [
        "b:\n    seeds: [x, '#y', no, 007]   # kept\n\n    not: C#, @z\n",
        "# about b\nb:\n- x\n- y\nc:\n",
        'b:\n  examples:\n    - "Late, again"\n  children: {c: [x], d: }\n',
    ],
)
def test_other_categories_stay_as_typed(others):
    assert add_seed(f"a: [x]\n{others}", "a", "y") == f"a: [x, y]\n{others}"


def test_json_stays_json():
    text = add_category(add_seed('{"a": ["x"], "b": null}', "a", "y"), "c")
    assert json.loads(text) == {"a": ["x", "y"], "b": [], "c": []}


def test_edits_that_cannot_be_made():
    text = "sport: [match]\nnews:\n"
    for edit, arguments, message in [
        (add_seed, ("sprot", "x"), "Did you mean 'sport'"),
        (add_seed, ("sport", " "), "empty"),
        (drop_seed, ("sport", "goal"), "not under `seeds`"),
        (add_category, ("Sport",), "already"),
        (add_category, ("=A1",), "formula"),
        (edited, (changes.rename, "sport", "News"), "already"),
        (edited, (changes.nest, "sport", "sport"), "inside itself"),
        (edited, (changes.merge, "sport", "sport"), "two different"),
        (edited, (changes.split, "sport", [Category("golf")]), "at least two"),
    ]:
        with pytest.raises(SeedsortError, match=message):
            edit(text, *arguments)


TYPED = "# top\na: [x]  # why\n\n# about b\nb: y, z\nc:\n  not: [w]\n# end\n"


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ((changes.rename, "b", "d: e"), "b: y", '"d: e": y'),
        ((changes.delete, "c"), "c:\n  not: [w]\n", ""),
        ((changes.merge, "c", "b"), "z\nc:\n  not: [w]", "z, c"),
        ((changes.set_detail, "c", "description", "All of it"), "c:\n", "c:\n  description: All of it\n"),
        ((changes.add_word, "b", "requires", "q"), "b: y, z", "b:\n  seeds: y, z\n  requires: [q]"),
        ((changes.drop_word, "c", "not", "w"), "  not: [w]\n", ""),
        ((changes.nest, "c", "g"), "c:\n  not", "g:\n  children:\n    c:\n      not"),
        ((changes.split, "c", [Category("d"), Category("e", ("f",))]), "[w]", "[w]\n  children:\n    d:\n    e: [f]"),
    ],
)
def test_a_change_touches_only_its_own_lines(change, old, new):
    assert edited(TYPED, *change) == TYPED.replace(old, new)


def test_a_merge_admits_what_either_category_did():
    seeds = as_seeds({"a": {"not": ["x", "y"], "requires": ["r"]}, "b": {"not": ["y"], "seeds": ["s"]}})
    assert changes.merge(seeds, "b", "a").to_dict() == {"a": {"seeds": ["b", "s"], "not": ["y"]}}


def test_a_group_that_is_only_a_name_goes_with_its_last_child():
    seeds = as_seeds(["a", "b"])
    assert changes.nest(changes.nest(seeds, "a", "group"), "a", "") == seeds


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        "- a  # why\n# about b\n- b: [x]\n- c\n",
        "- name: a  # why\n  seeds: [x]\n- name: b\n- name: c\n",
        "categories:\n  # why\n  a:\n    - x\n  g:\n    children: {b: , c: [y]}\n",
        "a, b, c  # why\n",
        "a: &both [x]  # why\nb: *both\nc:\n  examples: |\n    one\n    two\n",
    ],
)
def test_any_run_of_changes_is_written_truly_and_keeps_every_comment(text):
    draw, comments = random.Random(0), sorted(comments_in(text))
    for _ in range(40):
        name, other = draw.sample("abcdeg", 2)
        change, *arguments = draw.choice(
            [
                *((change, name, other) for change in (changes.rename, changes.merge, changes.nest)),
                (changes.nest, name, ""),
                (changes.delete, name),
                (changes.add_category, name, ["x, y"]),
                (changes.split, name, [Category(other), Category(f"{other} 2")]),
                (changes.add_word, name, draw.choice(["seeds", "not", "examples"]), "#x"),
                (changes.drop_word, name, "seeds", "x"),
                (changes.set_detail, name, "description", draw.choice(["", "a: b # c"])),
            ]
        )
        wanted = parse_seeds(text, at_least=0)
        with suppress(SeedsortError):
            wanted = change(wanted, *arguments)
        text = rewritten(text, wanted)
        assert (parse_seeds(text, at_least=0), sorted(comments_in(text))) == (wanted, comments)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("", "cp1252")]
)
def test_saving_keeps_the_encoding_and_the_line_ends(tmp_path, mark, encoding, line_end):
    text, path = "# Catégories à vérifier\nqualité: [goût]\ndélai: [très tard]\n", tmp_path / "seeds.yaml"
    path.write_bytes((mark + text).replace("\n", line_end).encode(encoding))
    write_seeds_text(path, text := add_seed(read_seeds_text(path), "délai", "été"))
    assert path.read_bytes() == (mark + text).replace("\n", line_end).encode(encoding)
    write_seeds_text(path, text := add_seed(text, "délai", "遅い"))
    assert read_seeds_text(path) == text
