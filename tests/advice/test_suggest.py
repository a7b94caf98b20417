from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from seedsort import BTM, BTMSVM, SeedBTM, SeedClassifier, SeedsortError, suggest
from seedsort.cli import seedsort as command
from seedsort.seeds import as_seeds, parse_seeds

SOURCE = Path(__file__).parents[2] / "examples" / "airline.csv"
ROWS = pl.read_csv(SOURCE).filter(pl.col("label").is_not_null() & (pl.col("label") != "other"))
TEXTS = ROWS["text"]
SEEDS = {"late flight": ["delays"], "lost luggage": [], "rude staff": [], "refund": [], "seat comfort": []}


def fitted(seeds, **options):
    return SeedClassifier(seeds, n_jobs=1, **options).fit(TEXTS)


@pytest.fixture(scope="module")
def model():
    return fitted(SEEDS)


def test_suggestions_are_new_mostly_right_and_shown_in_use(model):
    found = suggest(model, TEXTS, n_jobs=1)
    words = {name: [one.seed for one in some] for name, some in found.seeds.items()}
    assert list(words) == list(SEEDS)
    assert "bag" in words["lost luggage"]
    assert {"delay", "delayed", "late", "luggage", "refund"}.isdisjoint(
        word for some in words.values() for word in some
    )
    right = [
        ROWS.filter(pl.col("text") == one.example)["label"][0] == name and one.seed[:3] in one.example.lower()
        for name, some in found.seeds.items()
        for one in some[:10]
    ]
    assert sum(right) > 0.8 * len(right) > 20


@pytest.mark.parametrize("other", [False, True])
def test_a_missing_category_turns_up_as_a_theme(other):
    found = suggest(fitted(["late flight", "rude staff", "refund", "lost luggage"], other=other), TEXTS, n_jobs=1)
    theme = next(theme for theme in found.themes if any("seat" in word for word in [theme.name, *theme.seeds]))
    assert ROWS.filter(pl.col("text").is_in(theme.typical))["label"].mode()[0] == "seat comfort"
    assert not found.seeds.get("other")
    assert theme.name not in parse_seeds(found.to_yaml()).to_dict()
    comments = [line[2:] for line in found.to_yaml().splitlines() if line.startswith("# ")]
    line = next(line for line in comments if theme.name in line and line.endswith("]"))
    assert theme.name in parse_seeds(found.to_yaml().replace(f"# {line}", line)).to_dict()


def test_overlap_is_found(model):
    sound = suggest(model, TEXTS, n_jobs=1)
    assert sound.overlaps == sound.drifts == []
    found = suggest(fitted({**SEEDS, "missing baggage": []}), TEXTS, n_jobs=1)
    assert found.overlaps[0].categories == ("lost luggage", "missing baggage")


def test_a_misplaced_seed_is_found():
    found = suggest(fitted({**SEEDS, "refund": ["money", "charged", "voucher", "bag"]}), TEXTS, n_jobs=1)
    assert ("refund", "bag", "lost luggage") in [(one.category, one.seed, one.rival) for one in found.drifts]


def test_every_model_with_categories_gets_suggestions():
    for estimator in (SeedBTM(SEEDS, n_jobs=1), BTMSVM(n_topics=10, n_jobs=1)):
        estimator.fit(TEXTS, ROWS["label"] if isinstance(estimator, BTMSVM) else None)
        assert suggest(estimator, TEXTS.to_list(), n_jobs=1).seeds["lost luggage"]
        assert suggest(estimator, ["zzz", "qqq", "xxx"], n_jobs=1).themes == []


def test_bad_input(model):
    assert suggest(model, ["my bag"], n_jobs=1).sampled == 1
    with pytest.raises(SeedsortError, match="--draft"):
        suggest(BTM(n_topics=3, n_jobs=1).fit(TEXTS), TEXTS)
    with pytest.raises(SeedsortError, match="Call `fit`"):
        suggest(SeedClassifier(SEEDS), TEXTS)
    with pytest.raises(SeedsortError, match="Every text is empty"):
        suggest(model, ["", None, "?!"])


def test_the_command_writes_seeds_once(model, tmp_path):
    model.save(saved := tmp_path / "model.seedsort")
    words = ["suggest", str(saved), str(SOURCE), "-o", str(output := tmp_path / "more.yaml"), "--threads", "1"]
    done = CliRunner().invoke(command, words)
    assert done.exit_code == 0
    assert "  bag " in done.stdout
    written = as_seeds(output).to_dict()
    assert written["late flight"][0] == "delays"
    assert "bag" in written["lost luggage"]
    again = CliRunner().invoke(command, words)
    assert (again.exit_code, "already exists" in again.stderr) == (2, True)
