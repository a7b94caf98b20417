import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from safetensors.numpy import save

from seedsort.errors import SeedsortError
from seedsort.storage import model_file
from seedsort.storage.model_file import read_model, write_model

META = {"classes": ["späť", "lost"], "threshold": 0.25}
ARRAYS = {"table": np.arange(12, dtype=np.float32).reshape(3, 4).T}
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
any_array = arrays.arrays(
    st.sampled_from(["f2", "f4", "f8", "i4", "u8", "u1", "?"]), arrays.array_shapes(min_dims=0, min_side=0)
)


@pytest.fixture
def model(tmp_path):
    write_model(tmp_path / "a.seedsort", META | ARRAYS)
    return tmp_path / "a.seedsort"


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(
    st.dictionaries(st.text(), json_values, max_size=3),
    st.dictionaries(st.text("ab/"), any_array, max_size=3),
)
def test_a_model_reads_back_equal(tmp_path_factory, meta, tensors):
    path = tmp_path_factory.getbasetemp() / "any.seedsort"
    write_model(path, {"plain": meta, "arrays": tensors})
    back = read_model(path)
    assert back["plain"] == meta
    tensors_back = back["arrays"]
    assert tensors_back.keys() == tensors.keys()
    for name, array in tensors.items():
        np.testing.assert_array_equal(tensors_back[name], array, strict=True)


def test_the_same_model_gives_the_same_bytes_and_writable_arrays(model):
    before = model.read_bytes()
    tensors = read_model(model)
    write_model(model, tensors)
    assert model.read_bytes() == before
    assert tensors["table"].flags.writeable
    np.testing.assert_array_equal(tensors["table"], ARRAYS["table"])


def test_a_cut_anywhere_is_named(model):
    content = model.read_bytes()
    for length in range(len(content)):
        model.write_bytes(content[:length])
        with pytest.raises(SeedsortError, match="cut short"):
            read_model(model)


def test_damage_anywhere_is_noticed(model):
    content = model.read_bytes()
    for at in range(len(content)):
        model.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
        with pytest.raises(SeedsortError):
            read_model(model)


@pytest.mark.parametrize("content", [pickle.dumps(META), b"id,text\n1,late\n", b"hello\n", save(ARRAYS)])
def test_another_kind_of_file(model, content):
    model.write_bytes(content)
    with pytest.raises(SeedsortError, match="not a seedsort model"):
        read_model(model)


def test_a_missing_file(tmp_path):
    with pytest.raises(SeedsortError, match="does not exist"):
        read_model(tmp_path / "a.seedsort")


def test_a_newer_format(model, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "FORMAT_VERSION", model_file.FORMAT_VERSION + 1)
        write_model(model, META | ARRAYS)
    with pytest.raises(SeedsortError, match=r"newer format .* Upgrade"):
        read_model(model)
