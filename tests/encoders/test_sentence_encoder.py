import os
from dataclasses import replace

import numpy as np
import pytest

from seedsort import load
from seedsort.encoders import sentence_encoder
from seedsort.encoders.encoder_settings import EncoderSettings, read_settings
from seedsort.encoders.hub import E5, MINILM, MULTILINGUAL, ModelFiles
from seedsort.encoders.network import Network
from seedsort.encoders.quantisation import fixed_scales, quantised
from seedsort.encoders.sentence_encoder import open_encoder
from seedsort.encoders.source import EncoderRecord
from seedsort.errors import SeedsortError

CLS = {"1_Pooling/config.json": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}}


@pytest.mark.parametrize("name", [MINILM, E5, MULTILINGUAL])
def test_a_text_has_one_unit_vector_in_any_company(name, texts):
    encoder, some = open_encoder(name), [*texts[:38], "", "word " * 10_000]
    vectors = encoder.encode(some, 2)
    assert np.array_equal(vectors[::-3], encoder.encode(some[::-3], 1))
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    words = encoder.word_vectors(["lost", "bag", "lost bag", ""])
    assert words[0].any()
    assert np.allclose(words[0] + words[1], words[2] + words[3])
    assert encoder.word_vectors([]).shape == (0, 384)


def test_e5_gets_its_prompt_and_int8_stays_near_float32(texts):
    quick, plain = open_encoder(E5).encode(texts[:10]), open_encoder(E5, plain=True)
    with_prompt = (quick * plain.encode([f"query: {text}" for text in texts[:10]])).sum(axis=1)
    assert with_prompt.min() > 0.996
    assert (quick * plain.encode(texts[:10])).sum(axis=1).mean() < with_prompt.mean() - 0.003


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, {}),
        ({"1_Pooling/config.json": '{"pooling_mode": "max"}'}, {"pooling": "max"}),
        ({"1_Pooling/config.json": '{"pooling_mode_lasttoken": true}'}, {"pooling": None}),
        ({"modules.json": '[{"type": "a.StaticEmbedding", "path": ""}]'}, {"pooling": None}),
        ({"sentence_bert_config.json": '{"max_seq_length": 64}'}, {"max_tokens": 64}),
        (
            {"config_sentence_transformers.json": '{"prompts": {"a": "A: "}, "default_prompt_name": "a"}'},
            {"prompt": "A: "},
        ),
        ({"README.md": 'Start each text with one of "query: " and "passage: ".'}, {"prompt": "query: "}),
    ],
)
def test_settings_are_read_from_the_folder(tmp_path, files, expected):
    (tmp_path / "1_Pooling").mkdir()
    for file, content in files.items():
        (tmp_path / file).write_text(content)
    assert read_settings(ModelFiles(str(tmp_path), None, "")) == EncoderSettings(**expected)


def test_an_onnx_folder_has_its_own_pooling_and_length(copy_of):
    folder = str(copy_of(MINILM, CLS | {"sentence_bert_config.json": {"max_seq_length": 6}}))
    texts = ["my bag was lost", "my bag was lost in Denver"]
    first_token, averaged = open_encoder(folder).encode(texts), open_encoder(MINILM).encode(texts)
    assert np.array_equal(*first_token)
    assert first_token[0] @ averaged[0] < 0.9
    assert np.array_equal(
        open_encoder(folder, plain=True).encode(texts), open_encoder(MINILM, plain=True).encode(texts)
    )


def test_a_copy_of_the_default_encoder_gives_its_vectors(copy_of, texts):
    assert np.array_equal(open_encoder(str(copy_of(MINILM))).encode(texts[:9]), open_encoder(MINILM).encode(texts[:9]))


def test_a_folder_with_no_encoder(tmp_path):
    with pytest.raises(SeedsortError, match="not a folder with an encoder"):
        open_encoder(str(tmp_path))


def test_int8_products_cannot_saturate():
    random = np.random.default_rng(0)
    matrix = random.standard_cauchy((200, 30)).astype(np.float32)
    levels, scales = quantised(matrix)
    assert 2 * 255 * np.abs(levels.astype(int)).max() < 2**15
    assert (np.abs(levels * scales - matrix) <= 0.501 * scales).all()


def test_every_calibrated_channel_fits_a_byte_and_a_large_one_does_not_starve_the_rest():
    peaks = np.linspace(1, 2, 100)
    peaks[7] = 100
    levels = peaks / fixed_scales(peaks)
    assert 100 < levels.max() <= 127
    assert levels.min() > 5


@pytest.mark.parametrize("name", [MINILM, MULTILINGUAL])
def test_texts_unlike_those_of_the_calibration_stay_near_float32(name, monkeypatch):
    texts = ["", "a", "!!! ??? ... 👍", "球队昨晚赢得了冠军", "Мой чемодан потерян", "no " * 200, "0 1 22 333 4.5 $6"]
    quick = open_encoder(name).encode(texts)
    monkeypatch.setattr(sentence_encoder, "Network", lambda weights, **_: Network(weights, False, quantise=False))
    assert 0.985 < (quick * open_encoder(name).encode(texts)).sum(axis=1).min() < 0.99999


def test_the_default_encoder_agrees_with_the_graph_that_it_is_published_as(texts):
    ours, published = (open_encoder(MINILM, plain=plain).encode(texts[:40]) for plain in (False, True))
    assert (ours * published).sum(axis=1).mean() > 0.985


def test_a_graph_is_kept_and_a_damaged_or_unwritable_store_does_no_harm(python, tmp_path):
    script = f"""
import sys
from seedsort.encoders.sentence_encoder import open_encoder
print(open_encoder({E5!r}).encode(["a text"]).tobytes().hex(), "onnx" in sys.modules, "torch" in sys.modules)"""
    vector, *imported = python(script, HF_ASSETS_CACHE=tmp_path).split()
    assert imported == ["True", "False"]
    assert python(script, HF_ASSETS_CACHE=tmp_path).split() == [vector, "False", "False"]
    (graph,) = (tmp_path / "seedsort").iterdir()
    os.truncate(graph, graph.stat().st_size // 2)
    assert python(script, HF_ASSETS_CACHE=tmp_path).split()[0] == vector
    assert python(script, HF_ASSETS_CACHE=graph).split()[0] == vector  # no folder can be made in a file


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_after_predict_says_why_it_cannot_work_and_does_not_hang(python):
    script = """
import os, signal
from seedsort import SeedClassifier, SeedsortError
texts = ["my bag is lost", "the soup was cold"]
model = SeedClassifier(["luggage", "food"]).fit(texts)
model.predict(texts)
if os.fork():
    os.wait()
else:
    signal.alarm(60)
    try:
        model.predict(texts)
    except SeedsortError as error:
        print(error)"""
    assert 'get_context("spawn")' in python(script)


def test_a_format_1_models_encoder_stays_plain_when_it_is_saved_again_or_moved(example, tmp_path):
    load(example.parent.parent / "tests/stored/v1/best.seedsort").save(tmp_path / "again")
    record = load(tmp_path / "again").model_.knowledge
    assert record.plain
    assert record.moved_to(MINILM).plain
    vector = open_encoder(E5, plain=True).encode(["a text"])
    as_if_e5 = replace(EncoderRecord.of(record.pool.open(E5, plain=True), record.pool), plain=record.plain)
    assert np.array_equal(as_if_e5.encoder.encode(["a text"]), vector)
