"""The natural floor of the default classifier: embedding every text, with nothing else done."""

import os
import sys
import time

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FLOAT32, INT8 = "onnx/model.onnx", "onnx/model_quantized.onnx"


def embedder(file=FLOAT32, *, offline=False):
    """In batches of 32 texts of like length, on every core."""
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json", local_files_only=offline))
    tokenizer.enable_padding()
    session = onnxruntime.InferenceSession(hf_hub_download(REPOSITORY, file, local_files_only=offline))

    def embed(texts):
        texts, sums = sorted(texts, key=len), []
        for start in range(0, len(texts), 32):
            batch = tokenizer.encode_batch(texts[start : start + 32])
            ids, mask = np.array([one.ids for one in batch]), np.array([one.attention_mask for one in batch])
            (tokens,) = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
            sums.append((tokens * mask[..., None]).sum(axis=1))
        return np.concatenate(sums)

    return embed


def embedding_rate(texts, file=FLOAT32):
    """Texts a second."""
    embed = embedder(file)
    embed(texts[:64])
    start = time.perf_counter()
    embed(texts)
    return len(texts) / (time.perf_counter() - start)


if __name__ == "__main__":  # the bare script that a small `classify` is compared with
    with open(sys.argv[1], encoding="utf-8") as lines:  # noqa: PTH123
        embedder(offline=True)(lines.read().splitlines())
