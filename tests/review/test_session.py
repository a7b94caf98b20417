import shlex
from pathlib import Path

import polars as pl
import pytest

from seedsort import SeedsortError
from seedsort.review.calls import call
from seedsort.review.session import Session
from seedsort.review.texts import MAX_ROWS


def do(session, name, *arguments, tab="a"):
    return call(session, tab, name, list(arguments))


def code(session, place, name, tab="a"):
    return do(session, "code", [session.now.texts.ids[place]], [[name, ""]], tab=tab)


def test_edits_are_saved_before_any_refit_and_undone_exactly(session, seeds, saved):
    original = seeds.read_bytes()
    do(session, "add_word", "refund", "seeds", "credit")
    do(session, "drop_word", "late flight", "seeds", "hours")
    do(session, "add_category", "food", ["meal"])
    code(session, 0, "FOOD")
    code(session, 0, "refund")
    text = seeds.read_text()
    assert ("credit]" in text, "hours" in text, "food: [meal]" in text, "# The long form" in text) == (1, 0, 1, 1)
    do(session, "undo")
    assert list(saved().values()) == ["food"]
    for _ in range(4):
        do(session, "undo")
    assert (seeds.read_bytes(), saved()) == (original, {})
    with pytest.raises(SeedsortError, match="nothing to undo"):
        do(session, "undo")


def test_what_an_editor_changed_is_kept(session, seeds):
    original = seeds.read_text()
    do(session, "add_word", "refund", "seeds", "credit")
    seeds.write_text(seeds.read_text() + "food:  # mine\n")
    do(session, "undo")
    do(session, "add_word", "food", "seeds", "meal")
    assert seeds.read_text() == original + "food: [meal]  # mine\n"


def test_an_undo_strands_no_correction(session, saved):
    do(session, "add_category", "food", [])
    code(session, 0, "refund")
    code(session, 0, "late flight")
    code(session, 1, "food", tab="b")
    do(session, "rename", "refund", "money", tab="b")
    with pytest.raises(SeedsortError, match="'refund' is no longer"):
        do(session, "undo")
    with pytest.raises(SeedsortError, match="corrected again"):
        do(session, "undo")
    with pytest.raises(SeedsortError, match="has corrections"):
        do(session, "undo")
    assert list(saved().values()) == ["late flight", "food"]


def test_an_id_means_the_same_text_in_a_changed_file(session, start, source, saved):
    gone, kept = do(session, "texts", {}, [])["texts"][:2]
    pl.read_csv(source).slice(1).reverse().write_csv(source)
    with pytest.raises(SeedsortError, match="has changed"):
        session.export(source.with_name("sorted.csv"))
    again = start()
    do(again, "code", [kept["id"]], [["refund", ""]])
    with pytest.raises(SeedsortError, match="not in the file"):
        do(again, "code", [gone["id"]], [["refund", ""]])
    assert saved() == {kept["text"]: "refund"}


def test_bad_edits_change_nothing(session, seeds):
    original, ids = seeds.read_bytes(), session.now.texts.ids[:1]
    for edit in [
        ("add_category", "=1+1", []),
        ("add_category", "???", []),
        ("add_category", "Refund", []),
        ("add_word", "refund", "seeds", " "),
        ("add_word", "refund", "children", "a"),
        ("rename", "refund", "Late Flight"),
        ("rename", "refund", " "),
        ("merge", "refund", "refund"),
        ("nest", "refund", "refund"),
        ("split", "refund", [["one"]]),
        ("code", ids, [["nowhere", ""]]),
        ("code", ids, [["", ""]]),
        ("code", ids, []),
        ("code", ids, [["refund", "positive"]]),
        ("mark", ids, "refund", True),
    ]:
        with pytest.raises(SeedsortError):
            do(session, *edit)
    assert (seeds.read_bytes(), session.now.revision, session.files.corrections.exists()) == (original, 0, False)


def test_a_category_that_the_files_labels_give_stays(start):
    with pytest.raises(SeedsortError, match="column of labels"):
        do(start(columns={"label": "label"}), "rename", "refund", "money")


def test_the_command_carries_every_option(start, run):
    session = start(columns={"author": "channel"}, other=True, embeddings="corpus", random_state=3)
    code(session, 1, "rude staff")
    session.export(Path("export.csv"))
    run(*shlex.split(session.command)[1:])
    assert Path("sorted.csv").read_bytes() == Path("export.csv").read_bytes()
    assert do(session, "advice", {"view": "leftovers"}).keys() == {"themes"}
    assert do(session, "texts", {"search": "bag", "by": "meaning"}, [])["total"] == 80


def test_a_refit_embeds_no_text_again(session, monkeypatch):
    monkeypatch.setattr("seedsort.encoders.encoder._CACHED_TEXTS", 10)
    session.fitter.cache.encoders.disk.folder = None
    encoder, embedded = session.fitter.cache.encoders.choose(None).encoder, []
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts, n_jobs: embedded.extend(texts) or encode(texts, n_jobs))
    do(session, "add_category", "missed connections", ["layover"])
    code(session, 0, "other")
    session.refit()
    do(session, "texts", {"view": "check"}, [])
    do(session, "texts", {"search": "a bag", "by": "meaning"}, [])
    assert embedded
    assert set(embedded).isdisjoint(session.now.texts.keys)


def test_a_refit_asks_the_judge_nothing_twice(start, source, run, monkeypatch):
    pl.read_csv(source).head(25).write_csv(source)
    session, asked = start(judge="auto"), []
    pool = session.fitter.cache.encoders
    judge = pool.judge("auto").judge
    earlier, entailment = set(pool.judge("auto").cache.known), judge.entailment
    pool.disk.folder = None
    monkeypatch.setattr(
        judge, "entailment", lambda *given: asked.extend(zip(*given[:2], strict=True)) or entailment(*given)
    )
    do(session, "add_category", "food", [])
    session.export(Path("export.csv"))
    assert asked
    assert earlier.isdisjoint(asked)
    run(*shlex.split(session.command)[1:])
    assert Path("sorted.csv").read_bytes() == Path("export.csv").read_bytes()


def test_the_page_shows_the_exported_confidence_after_many_corrections(start, example, complaints, run):
    session = start(example)
    for name, rows in complaints.head(220).with_row_index().group_by("label"):
        do(session, "code", [session.now.texts.ids[row] for row in rows["index"]], [[*name, ""]])
    session.refit()
    quick = session.now.fit.table
    session.export(Path("export.csv"))
    run(*shlex.split(session.command)[1:])
    assert Path("sorted.csv").read_bytes() == Path("export.csv").read_bytes()
    exported = pl.read_csv("export.csv", infer_schema_length=None)
    assert exported["category"].equals(quick["category"])
    assert exported["confidence"].equals(quick["confidence"])
    assert exported["confidence"].equals(session.now.confidence)


def test_corrections_of_several_categories_need_the_option(start):
    session = start(multi_label=True)
    for answer in ([], [["refund", ""], ["rude staff", ""]]):
        do(session, "code", session.now.texts.ids[:1], answer)
        with pytest.raises(SeedsortError, match="Add --multi-label"):
            start()


def test_a_category_shows_its_least_sure_first(session):
    texts = do(session, "texts", {"view": "category", "category": "refund"}, [])["texts"]
    sureness = [text["confidence"] for text in texts]
    assert len(sureness) > 5
    assert sureness == sorted(sureness)


def test_too_many_rows_are_refused(seeds, tmp_path):
    (tmp_path / "many.txt").write_text("a late flight\n" * (MAX_ROWS + 1))
    with pytest.raises(SeedsortError, match="limit of 40,000 rows"):
        Session(tmp_path / "many.txt", seeds)


def test_another_table_is_never_taken_for_corrections(source, seeds, tmp_path):
    (tmp_path / "other.csv").write_text("text,label,date\nlate,refund,today\n")
    with pytest.raises(SeedsortError, match="not a corrections file"):
        Session(source, seeds, tmp_path / "other.csv")


def test_a_codeframe_is_never_written_to(start, tmp_path):
    frame, content = tmp_path / "frame.csv", "Code,Label,Owner\n1,late flight,ops\n2,refund,sales\n"
    frame.write_text(content)
    session = start(seeds=frame)
    do(session, "add_word", "refund", "seeds", "money")
    assert [(leaf.code, leaf.seeds) for leaf in session.files.read().seeds.leaves()] == [("1", ()), ("2", ("money",))]
    assert "frame.seeds.yaml" in session.command
    with pytest.raises(SeedsortError, match="An earlier review"):
        start(seeds=frame)
    do(session, "undo")
    assert list(tmp_path.glob("frame*")) == [frame]
    assert frame.read_text() == content
