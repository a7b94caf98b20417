import gzip

import numpy as np
import pytest

from seedsort.encoders.vector_file import read_vectors
from seedsort.errors import SeedsortError
from seedsort.text.corpus import Vocabulary

WORDS = ["Cat", "cat", "CAT", "Paris", "café", "unused"]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 4)).astype("<f4")
ENTRIES = list(zip(WORDS, VECTORS, strict=True))
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in ENTRIES).encode()
FILES = {
    "glove": GLOVE,
    "windows": GLOVE.replace(b"\n", b"\r\n"),
    "word2vec": b"6 4\n" + GLOVE.replace(b"\n", b" \n"),
    "binary": b"6 4\n" + b"".join(word.encode() + b" " + row.tobytes() + b"\n" for word, row in ENTRIES),
    "packed": b"6 4\n" + b"".join(word.encode() + b" " + row.tobytes() for word, row in ENTRIES),
}


def read(path, content, words):
    path.write_bytes(content)
    return read_vectors(str(path), Vocabulary(words))


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("kind", FILES)
def test_every_layout_gives_the_rows_asked_for(tmp_path, kind, zipped):
    name, content = ("v.gz", gzip.compress(FILES[kind])) if zipped else ("v.txt", FILES[kind])
    found = read(tmp_path / name, content, ["café", "absent", "cat", "paris"])
    np.testing.assert_array_equal(found, [VECTORS[4], np.zeros(4), VECTORS[1], VECTORS[3]])


def test_a_word_with_spaces_is_not_taken_for_its_first_part(tmp_path):
    found = read(tmp_path / "v.txt", b"at 1 2\nat home 3 4\n. . . 5 6\ndog 7 8\n", ["at", ".", "dog"])
    np.testing.assert_array_equal(found, [[1, 2], [0, 0], [7, 8]])


def test_a_binary_file_of_several_chunks(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(2_000, 300)).astype("<f4")
    content = b"2000 300\n" + b"".join(b"w%d %s\n" % (n, row.tobytes()) for n, row in enumerate(vectors))
    np.testing.assert_array_equal(read(tmp_path / "v.bin", content, [f"w{n}" for n in range(2_000)]), vectors)


DAMAGED = {
    "empty.txt": b"",
    "prose.txt": b"these are not vectors\n",
    "short_row.txt": b"dog 1 2 3\ncat 1 2\n",
    "letters.txt": b"dog 1 2 3\ncat 1 x 3\n",
    "cut.bin": FILES["binary"][:-7],
    "cut.gz": gzip.compress(GLOVE)[:-20],
    "scrambled.gz": gzip.compress(GLOVE)[:10] + b"\xff" * 50,
    "plain.gz": GLOVE,
    "archive.zip": b"PK\x03\x04\x00\x00 \x08 \xff",
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_refused(tmp_path, name):
    with pytest.raises(SeedsortError, match="not a whole GloVe or word2vec file"):
        read(tmp_path / name, DAMAGED[name], ["cat"])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SeedsortError, match=r"no file of word vectors at .*gone\.txt"):
        read_vectors(str(tmp_path / "gone.txt"), Vocabulary(["cat"]))
