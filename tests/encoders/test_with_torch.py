"""The graphs against the libraries that define the models, and the models that only those libraries run."""

import numpy as np
import pytest

from seedsort.encoders.checkpoint import SafetensorsCheckpoint
from seedsort.encoders.hub import E5, JUDGE, MULTILINGUAL, ModelFiles
from seedsort.encoders.judge import encode_pair, open_judge
from seedsort.encoders.network import Network
from seedsort.encoders.sentence_encoder import SentenceEncoder, open_encoder

library = pytest.importorskip("sentence_transformers", reason="needs the extra `torch`")
torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")

LABELS = {0: "contradiction", 1: "neutral", 2: "entailment"}
TINY = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}
DEBERTA = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"], "pooler_hidden_size": 32}
PAIRS = [("They lost my bag", "It is about luggage."), ("The soup was cold, and so was the tea. " * 12, "Food.")]


def tiny_model(folder, kind, head=transformers.AutoModelForSequenceClassification, dtype=torch.float32, **settings):
    """Random weights, with e5's tokenizer."""
    source = ModelFiles(E5, None, "").folder("tokenizer.json")
    inputs = ["input_ids", "attention_mask"] + (["token_type_ids"] if kind == "bert" else [])
    transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(source / "tokenizer.json"), pad_token="[PAD]", model_input_names=inputs
    ).save_pretrained(folder)
    torch.manual_seed(0)
    settings = TINY | {"vocab_size": 30_522, "id2label": LABELS, "initializer_range": 0.2} | settings
    model = head.from_config(transformers.AutoConfig.for_model(kind, **settings)).eval()
    for parameter in model.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)  # biases start at 0, which would hide a missing one
    model.to(dtype).save_pretrained(folder)
    return model.float()


def logits_of(model, folder, pair):
    with torch.inference_mode():
        return model(**transformers.AutoTokenizer.from_pretrained(folder)(*pair, return_tensors="pt")).logits.numpy()


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("bert", {}),
        ("bert", {"dtype": torch.bfloat16}),
        ("roberta", {"type_vocab_size": 1}),
        ("xlm-roberta", {"type_vocab_size": 1}),
        (
            "deberta-v2",
            DEBERTA | {"position_buckets": 32, "norm_rel_ebd": "layer_norm", "position_biased_input": False},
        ),
        ("deberta-v2", DEBERTA | {"max_relative_positions": 20}),
    ],
)
def test_a_float32_graph_gives_the_librarys_logits(tmp_path, kind, settings):
    model = tiny_model(tmp_path, kind, **settings)
    network = Network(SafetensorsCheckpoint(tmp_path), classify=True, quantise=False)
    for pair in PAIRS:
        ours = network([encode_pair(network.tokenizer, *pair, network.max_tokens)] * 2)[1]
        assert np.allclose(ours, logits_of(model, tmp_path, pair), atol=1e-4)


def test_the_judge_in_int8_agrees_with_the_library(texts):
    folder = ModelFiles(JUDGE, None, "").folder("config.json", "tokenizer.json", "model.safetensors")
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), pad_token="[PAD]")
    some, hypotheses = texts[:30], [f"This example is about {name}." for name in ("delay", "luggage", "staff")] * 10
    with torch.inference_mode():
        logits = model(**tokenizer(some, hypotheses, padding=True, return_tensors="pt")).logits.numpy()
    assert np.abs(open_judge().entailment(some, hypotheses) - (logits[:, 0] - logits[:, 1])).mean() < 0.3


def test_a_judge_of_another_architecture(tmp_path):
    bart = {"decoder_layers": 1, "decoder_attention_heads": 4, "encoder_ffn_dim": 48, "decoder_ffn_dim": 48}
    model = tiny_model(tmp_path, "bart", eos_token_id=102, init_std=0.2, **bart)
    chances = torch.tensor(np.concatenate([logits_of(model, tmp_path, pair) for pair in PAIRS])).softmax(dim=1)[:, 2]
    scores = open_judge(str(tmp_path)).entailment(*map(list, zip(*PAIRS, strict=True)))
    assert np.allclose(scores, chances.logit(), atol=1e-4)


def test_the_plain_multilingual_encoder_gives_the_librarys_vectors():
    texts = ["Mein Koffer ist weg", "球队昨晚赢得了冠军", " Ça  VA <s> ", "sehr lang " * 100]
    encoder = open_encoder(MULTILINGUAL, plain=True)
    theirs = library.SentenceTransformer(MULTILINGUAL, revision=encoder.revision, device="cpu")
    assert np.allclose(encoder.encode(texts), theirs.encode(texts, normalize_embeddings=True), atol=1e-5)
    assert (open_encoder(MULTILINGUAL).encode(texts) * encoder.encode(texts)).sum(axis=1).min() > 0.99


@pytest.mark.parametrize("kind", ["cls", "max", "mean", "dense", "static", "distilbert"])
def test_a_saved_sentence_transformer(tmp_path, kind, texts):
    from sentence_transformers.sentence_transformer import modules

    tiny_model(body := tmp_path / "body", "distilbert" if kind == "distilbert" else "bert", transformers.AutoModel)
    is_pooling = kind in ("cls", "max", "mean")
    steps = [modules.Transformer(str(body), max_seq_length=16), modules.Pooling(32, kind if is_pooling else "mean")]
    if kind == "dense":
        steps.append(modules.Dense(32, 8))
    if kind == "static":
        steps = [modules.StaticEmbedding(steps[0].tokenizer, embedding_dim=8)]
    theirs = library.SentenceTransformer(modules=steps, prompts={"a": "topic: "}, default_prompt_name="a", device="cpu")
    theirs.save(folder := str(tmp_path / "model"), create_model_card=False)

    encoder = open_encoder(folder)
    assert isinstance(encoder, SentenceEncoder) == is_pooling
    vectors = encoder.encode(texts[:12], 2)
    assert (vectors * theirs.encode(texts[:12], normalize_embeddings=True)).sum(axis=1).min() > 0.999
    assert np.array_equal(vectors[::-5], encoder.encode(texts[:12][::-5], 1))
    assert encoder.word_vectors(["bag", "unluckiest"]).any(axis=1).all()
