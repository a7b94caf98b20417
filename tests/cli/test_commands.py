import io
import json
import shutil
from pathlib import Path

import polars as pl
import pytest

from seedsort import SeedClassifier, load
from seedsort.io import open_table
from seedsort.seeds import as_seeds

NAMES = "late flight, lost luggage, refund, rude staff, seat comfort"


def table(result):
    return pl.read_csv(io.StringIO(result.stdout), infer_schema=False)


def test_classify_predict_and_python_agree(run, example, complaints, names):
    done = run("classify", example, "--categories", NAMES, "--save", "model", "--author", "Channel ")
    assert table(done).drop("category", "confidence").equals(complaints)
    assert "lost luggage" in done.stderr
    assert run("predict", "model", example, "--author", "channel").stdout == done.stdout
    python = SeedClassifier(names).fit_predict(complaints["text"], authors=complaints["channel"])
    assert table(done)["category"].to_list() == python.tolist()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl", "parquet", "csv.gz"])
def test_every_format_goes_out_and_comes_back(run, example, suffix):
    run("classify", example, "--categories", NAMES, "-o", f"out.{suffix}")
    assert json.loads(run("evaluate", f"out.{suffix}", "--label", "label", "--json").stdout)["macro_f1"] > 0.75
    again = run("classify", f"out.{suffix}", "--categories", NAMES)
    assert table(again)["category"].equals(table(again)["seedsort_category"])
    assert "seedsort_category" in again.stderr


def test_rows_stay_as_typed_and_empty_texts_get_no_category(run):
    Path("in.csv").write_text("id;Tweet \n00123;football\n1e5;\n007;...\n8;NA\n")
    done = run("classify", "in.csv", "--text", "tweet", "--categories", "sport, business")
    rows = pl.read_csv(done.stdout_bytes, separator=";", infer_schema=False)
    assert rows["id"].to_list() == ["00123", "1e5", "007", "8"]
    assert rows["category"].is_null().to_list() == [False, True, True, True]
    assert rows["confidence"].is_null().to_list() == [False, True, True, True]
    assert rows["Tweet "][3] == "NA"
    assert "3 of 4 rows" in done.stderr


def test_standard_input_and_a_folder(run):
    piped = run("classify", "-", "--categories", "sport, business", stdin="the football final\nshares fell sharply\n")
    assert table(piped)["category"].to_list() == ["sport", "business"]
    Path("parts").mkdir()
    Path("parts/1.txt").write_text("the football final\n")
    Path("parts/2.txt").write_text("shares fell sharply\n")
    assert run("classify", "parts", "--categories", "sport, business").stdout == piped.stdout


def test_known_labels_are_kept_without_a_confidence(run):
    Path("in.csv").write_text("text,known\nfootball,Business \ntennis,\n,sport\n")
    found = table(run("classify", "in.csv", "--categories", "sport, business", "--label", "known"))
    assert found["category"].to_list() == ["business", "sport", "sport"]
    assert found["confidence"].is_null().to_list() == [True, False, True]


@pytest.mark.parametrize(
    "options", ["seedbtm", "seedtbtm --author channel", "seedbtm --as-published", "seedbtm --embeddings corpus"]
)
def test_the_papers_methods(run, example, options):
    found = table(run("classify", example, "--seeds", example.with_name("seeds.yaml"), "--method", *options.split()))
    assert (found["category"] == found["label"]).mean() > 0.35  # chance is 0.2


@pytest.mark.parametrize("method", ["auto", "btm-svm"])
def test_train_reports_a_score_and_saves_a_model(run, example, texts, names, method):
    assert "Cross-validated" in run("train", example, "--label", "label", "--save", "model", "--method", method).stderr
    assert load("model").classes_.tolist() == names
    assert (
        table(run("predict", "model", example))["category"].fill_null("").to_list()
        == load("model").predict(texts).tolist()
    )


@pytest.mark.parametrize("method", ["btm", "meaning"])
def test_topics_become_a_draft_that_classify_takes(run, example, method):
    done = run(
        "topics",
        example,
        "--method",
        method,
        "-k",
        5,
        "--draft",
        "draft.yaml",
        "--save",
        "model",
        "--report",
        "page.html",
    )
    assert ("coherence" in done.stderr) == (method == "btm")
    assert table(done)["category"].drop_nulls().n_unique() == len(as_seeds("draft.yaml").leaves()) == 5
    assert run("predict", "model", example).stdout == done.stdout
    assert ("biterm topic model" in Path("page.html").read_text("utf-8")) == (method == "btm")
    seeds = [seed for leaf in as_seeds("draft.yaml").leaves() for seed in leaf.seeds]
    assert len(seeds) == len(set(seeds))
    run("classify", example, "--seeds", "draft.yaml")
    assert "draft.yaml" in run("topics", example, "--draft", "draft.yaml", status=2).stderr


def test_corrections_that_match_no_text_are_counted(run, example, texts):
    pl.DataFrame({"text": [texts[0], "Not in the file"], "category": ["refund"] * 2}).write_csv("fixes.csv")
    assert (
        "taught nothing: 1 of 2" in run("classify", example, "--categories", NAMES, "--corrections", "fixes.csv").stderr
    )


def test_a_report_with_the_saved_model(run, example):
    run("classify", example, "--categories", NAMES, "-o", "out.csv", "--save", "model", "--report", "first.html")
    run("report", "out.csv", "--model", "model", "--by", "date", "-o", "second.html")
    assert all("sentence encoder" in Path(page).read_text("utf-8") for page in ("first.html", "second.html"))


def test_names_stay_text_on_the_terminal(run):
    Path("in.txt").write_text("football\n")
    Path("seeds.json").write_text('{"[red]sport[/red]": [], "business": []}')
    assert "[red]sport[/red]" in run("classify", "in.txt", "--seeds", "seeds.json").stderr


def test_predict_on_a_file_with_no_rows_writes_the_header(run, names, texts):
    SeedClassifier(names).fit(texts).save("model")
    Path("in.csv").write_text("id,text\n")
    run("predict", "model", "in.csv", "-o", "out.csv")
    assert open_table("out.csv").columns == ["id", "text", "category", "confidence"]


def test_predict_refuses_texts_in_another_language_unless_told(run, names, texts):
    SeedClassifier(names).fit(texts).save("model")
    Path("in.txt").write_text("Mein Koffer ist weg\nDas Essen war leider kalt\n")
    assert "German" in run("predict", "model", "in.txt", status=2).stderr
    assert len(table(run("predict", "model", "in.txt", "--language", "en"))) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("classify in.csv", "--categories"),
        ("classify in.csv --categories sport", "two"),
        ("classify none.csv --categories a,b", "none.csv"),
        ("classify in.csv --categories a,b --text body", "channel"),
        ("classify in.csv --categories a,b -o in.csv", "input"),
        ("classify in.csv --categories a,b --save in.csv", "input"),
        ("classify in.csv --categories a,b -o out.csv --save out.csv", "out.csv"),
        ("classify in.csv --categories a,b -o nowhere/out.csv", "nowhere"),
        ("classify in.csv --categories a,b --report page.doc", "page.doc"),
        ("classify in.csv --categories a,b --label label", "not a category"),
        ("classify in.csv --categories a,b --as-published", "--as-published"),
        ("classify in.csv --categories a,b --language xx", "not a known language"),
        ("classify in.csv --categories a,b --embeddings none.txt", "none.txt"),
        ("classify in.csv --categories bag,zeppelin --embeddings corpus", "zeppelin"),
        ("train in.csv --label text --text text --save model", "different columns"),
        ("topics in.csv -k 500", "more topics"),
        ("topics in.csv -k 500 --method meaning", "more themes"),
        ("topics in.csv --method meaning --window 3", "no use for --window"),
        ("topics in.csv --embeddings corpus", "need a sentence encoder"),
        ("topics in.csv -k 99999", "limit"),
        ("predict in.csv in.csv", "not a seedsort model"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(run, example, words, message):
    shutil.copy(example, "in.csv")
    assert message in run(*words.split(), status=2).stderr
    assert [path.name for path in Path().iterdir()] == ["in.csv"]
    assert Path("in.csv").read_bytes() == example.read_bytes()
