import json

import numpy as np
import polars as pl
import pytest

from seedsort.errors import SeedsortError
from seedsort.seeds import Category, Seeds, as_seeds, check_name, name_key, parse_seeds, seeds_from_names
from seedsort.seeds.categories import walk

FULL = """\
late flight:                          # the name alone is enough
lost luggage: [bag, baggage claim]    # words and phrases
cancelled flight:
  Seeds: [cancelled, rebook]
  not: [subscription]
  requires: cancel, cxl
  examples: ["They called off my flight, again"]
staff:
  children: {cabin crew: [attendant], gate agent: }
"""


def names(seeds):
    return [leaf.name for leaf in seeds.leaves()]


def test_every_key():
    seeds = parse_seeds(FULL)
    assert names(seeds) == ["late flight", "lost luggage", "cancelled flight", "cabin crew", "gate agent"]
    assert seeds.categories[2] == Category(
        "cancelled flight",
        ("cancelled", "rebook"),
        ("subscription",),
        ("cancel", "cxl"),
        ("They called off my flight, again",),
    )
    parents = {one.name: [parent.name for parent in above] for one, above in walk(seeds.categories)}
    assert (parents["gate agent"], parents["late flight"]) == (["staff"], [])
    assert as_seeds(seeds) == as_seeds(seeds.to_dict()) == parse_seeds(json.dumps(seeds.to_dict())) == seeds


@pytest.mark.parametrize(
    "text",
    [
        "sport: match, top goal\nnews:",
        "sport: match; top goal,\nnews",
        "sport:match, top goal\nnews:",
        "sport：match，top goal\nnews：",
        "sport:\t[match,\ttop goal]\r\nnews: []\r\n",
        "sport:\n\t- match\n\t- top goal\nnews:",
        "sport:\n  match\n  top goal\nnews:",
        "sport:\n  -match\n  • top goal\nnews:",
        "sport: [\nmatch,  # why\ntop goal\n]\nnews:",
        'sport: "match", "top goal"\nnews:',
        "“sport”: [“match”, ‘top goal’]\nnews:",
        "sport:\n  #mine\n  - match\n  #an old one\n  - top goal\nnews:",
        "- sport: [match, top goal]\n- news",
        "- name: sport\n  seeds: [match, top goal]\n- name: news",
        "categories:\n  sport: [match, top goal, match]\n  news:",
        '{\n\t"sport":["match","top goal"],\n\t"news":null\n}',
        "---\n#old: [gone]\nsport: [match, top goal] #why\nnews: # later",
    ],
)
def test_files_as_people_type_them(text):
    assert parse_seeds(text) == Seeds((Category("sport", ("match", "top goal")), Category("news")))


@pytest.mark.parametrize("text", ["a b\nc\n", "- a b\n- c", "[a b, c]", "a b, c", "# names\n\na b  # first\nc"])
def test_names_alone(text):
    assert names(parse_seeds(text)) == ["a b", "c"]


SEEDS = (
    "#tag",
    "@name",
    "C#",
    "C++",
    "no",
    "null",
    "401",
    "007",
    "1e5",
    "~",
    "!wow",
    "&co",
    "*",
    "50%",
    "it's",
)


@pytest.mark.parametrize("layout", ["a: [{}]", "a: {}", "a:\n  - {}", "a:\n  seeds: [x, {}, y]"])
@pytest.mark.parametrize("seed", SEEDS)
def test_no_seed_is_dropped_or_converted(layout, seed):
    assert seed in parse_seeds(layout.format(seed) + "\nb:").categories[0].seeds


def test_aliases_share_a_list():
    assert [leaf.seeds for leaf in parse_seeds("a: &both [x, y]\nb: *both").leaves()] == [("x", "y")] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "seeds.yaml"
    path.write_bytes("Gepäck: [“Koffer”, Größe]\r\nVerspätung:\r\n".encode(encoding))
    assert (
        as_seeds(path).to_dict()
        == as_seeds(str(path)).to_dict()
        == {
            "Gepäck": ["Koffer", "Größe"],
            "Verspätung": [],
        }
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a:\nSport:\nsport :", "line 3: .* twice, first on line 2"),
        ("a:\nb:\n  children: [A, c]", "line 3: .* twice"),
        ("a:\nb:\n  seed: [x]", "line 3: .*Did you mean 'seeds'"),
        ("a:\nb:\n  not: x\n  not: y", "line 4: .* twice"),
        ("a:\nb:\nseeds: [x]", "line 3: .*Indent"),
        ("a:\nb:\n  - x: y", "line 3: .*quotes"),
        ("a: [x\nb: [y]", "line 1: .*not valid YAML"),
        ("a:\n---\nb:", "line 3: a second document"),
        ("a: &x [*x]\nb:", "no alias inside its own anchor"),
        ("a\n#metoo\nb", "line 2: .*hashtag or a comment"),
        ("a:\n  children: [b]", "at least two"),
        ("", "no categories"),
        ("# only a comment", "no categories"),
        ('a:\n"???":', r"line 2: .*'\?\?\?' has no word"),
        ("a:\n=b:", "line 2: .*formula"),
        ('a:\n"b\\e[0m":', "line 2: .*unprintable"),
        ("a:\nb: \x00", "line 2"),
    ],
)
def test_mistakes_name_their_line(text, message):
    with pytest.raises(SeedsortError, match=message):
        parse_seeds(text)


@pytest.mark.parametrize("make", [list, tuple, np.array, pl.Series])
def test_names_from_python(make):
    assert as_seeds(make(["a, b", "c"])) == Seeds((Category("a, b"), Category("c")))


def test_mappings_from_python():
    seeds = as_seeds({401: None, "b": "x, y", "c": ["x, y", 7], "👍": {"examples": "good, thanks"}})
    assert seeds.to_dict() == {
        "401": [],
        "b": ["x", "y"],
        "c": ["x, y", "7"],
        "👍": {"examples": ["good, thanks"]},
    }


def test_bad_python_input(tmp_path):
    endless = {}
    endless["children"] = endless
    twice = Seeds((Category("a"), Category("b"), Category("a")))
    for spec in (None, 3, ["a", None], ["a", ["b"]], endless, twice, tmp_path, tmp_path / "missing.yaml"):
        with pytest.raises(SeedsortError):
            as_seeds(spec)


@pytest.mark.parametrize("line", ["a b, c", "a b;c;", " a  b，c, ", '"a b", “c”', "[a b, c]"])
def test_a_line_of_names(line):
    assert names(seeds_from_names(line)) == ["a b", "c"]


def test_one_name_may_be_enough():
    assert names(seeds_from_names('"food, drink"', at_least=1)) == ["food, drink"]
    with pytest.raises(SeedsortError, match="--other"):
        seeds_from_names("sport,")


def test_name_key():
    assert name_key(" Ｓtraße\u00a0 Nord") == name_key("STRASSE nord")


@pytest.mark.parametrize("name", ["=A1", "+x", "-1+A1", " @x", "＝A1"])
def test_formulas_are_no_names(name):
    check_name("-1")
    with pytest.raises(SeedsortError, match="formula"):
        check_name(name)
