"""Write the ONNX graph of a BERT, RoBERTa or DeBERTa-v3 network from its checkpoint.

A graph reads a batch of sequences of one length, so it needs no padding and no attention mask. Its inputs are
`embeddings`, the tokens' rows of the embedding table, and `types`, their segments. Both are positions by sequences,
an order in which attention needs the fewest copies. It is written in ONNX Runtime's fused operators, and needs no
optimising when it is loaded.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from seedsort.encoders.checkpoint import ROBERTAS, Checkpoint
from seedsort.encoders.quantisation import GELU_FLOOR, GELU_ZERO, ZERO, calibration_inputs, fixed_scales, quantised
from seedsort.encoders.session import open_session
from seedsort.numerics import Array

_FUSED = ("FusedMatMul", "Gelu", "MatMulIntegerToFloat")
_ONE = np.array(1, np.float32)


def write_graph(checkpoint: Checkpoint, classify: bool, quantise: bool) -> bytes:
    """A network whose output is the classifier's logits if `classify`, and else the last state of each token."""
    family = _Deberta if checkpoint.config["model_type"] == "deberta-v2" else _Bert
    exact = family(checkpoint, None)
    output = exact.write(classify)
    if not quantise:
        return exact.node.serialise([output])
    session = open_session(exact.node.serialise(exact.calibrated), optimise=False)
    runs = [[np.abs(one).max(axis=0) for one in session.run(None, some)] for some in calibration_inputs(checkpoint)]
    quick = family(checkpoint, (np.max(peaks, axis=0) for peaks in zip(*runs, strict=True)))
    return quick.node.serialise([quick.write(classify)])


class _Operand(NamedTuple):
    """The left side of a product, as tokens by channels: floats, or bytes with a scale for each channel."""

    values: str
    scales: Array | None = None
    zero: int = ZERO


class _Graph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._names = map("v{}".format, count())

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, and give the name of its output. An input is such a name, or a constant."""
        domain = "com.microsoft" if operator in _FUSED else None
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = next(self._names)
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = next(self._names)
        array = value if isinstance(value, np.ndarray) else np.array(value, np.int64)
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def serialise(self, names: list[str]) -> bytes:
        inputs = [
            helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, ["length", "batch", "width"]),
            helper.make_tensor_value_info("types", TensorProto.INT64, ["length", "batch"]),
        ]
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
        graph = helper.make_graph(self._nodes, "network", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model: bytes = helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
        return model


class _Bert:
    projections = ("query", "key", "value")
    score_terms = 1

    def __init__(self, checkpoint: Checkpoint, peaks: Iterator[Array] | None) -> None:
        """With `peaks`, the largest input by channel of each `operand` in turn, the products are in int8."""
        self.node = _Graph()
        self.weights = checkpoint
        self.config = checkpoint.config
        self.peaks = peaks
        self.calibrated: list[str] = []
        self.heads = self.config["num_attention_heads"]
        self.head_size = self.config["hidden_size"] // self.heads
        self.scale = float(self.head_size * self.score_terms) ** -0.5
        self.epsilon = float(self.config["layer_norm_eps"])
        self.length, self.batch = (self.node("Gather", self.node("Shape", "types"), axis) for axis in (0, 1))
        self.positions = self.node("Range", 0, self.length, 1)

    def write(self, classify: bool) -> str:
        states = self.embed()
        layers = self.config["num_hidden_layers"]
        for layer in range(layers):
            states = self.layer(f"encoder.layer.{layer}", states, first_token_only=classify and layer == layers - 1)
        return self.classify(states) if classify else states

    def embed(self) -> str:
        node, states = self.node, "embeddings"
        if self.config["type_vocab_size"]:
            types = node("Min", "types", self.config["type_vocab_size"] - 1)
            states = node("Add", states, node("Gather", self.weights["embeddings.token_type_embeddings.weight"], types))
        if self.config.get("position_biased_input", True):
            table = self.weights["embeddings.position_embeddings.weight"][-self.weights.max_tokens :]
            states = node("Add", states, node("Gather", table[:, None], self.positions))
        states = node("Flatten", states, axis=2)
        return node("LayerNormalization", states, *self.parameters("embeddings.LayerNorm"), epsilon=self.epsilon)

    def layer(self, name: str, states: str, first_token_only: bool) -> str:
        context = self.attend(f"{name}.attention.self", states)
        if first_token_only:  # a classifier reads no other
            firsts = self.node("Range", 0, self.batch, 1)
            context, states = (self.node("Gather", tokens, firsts) for tokens in (context, states))
        attended = self.multiply(self.operand(context), *self.parameters(f"{name}.attention.output.dense"))
        states = self.add_and_normalise(f"{name}.attention.output", attended, states)
        hidden = self.node("Gelu", self.multiply(self.operand(states), *self.parameters(f"{name}.intermediate.dense")))
        output = self.multiply_after_gelu(hidden, *self.parameters(f"{name}.output.dense"))
        return self.add_and_normalise(f"{name}.output", output, states)

    def attend(self, name: str, states: str) -> str:
        node, operand = self.node, self.operand(states)
        by_head = node("Concat", node("Unsqueeze", self.length, [0]), [-1, self.heads, self.head_size], axis=0)
        queries, keys, values = (
            node("Reshape", self.multiply(operand, *self.parameters(f"{name}.{part}")), by_head)
            for part in self.projections
        )
        context = node("FusedMatMul", node("Softmax", self.scores(name, queries, keys)), values, transBatchB=1)
        return node("Flatten", node("Transpose", context, perm=[2, 0, 1, 3]), axis=2)

    def scores(self, name: str, queries: str, keys: str) -> str:
        """Sequences by heads by queries by keys."""
        return self.node("FusedMatMul", queries, keys, transBatchA=1, transBatchB=1, transB=1, alpha=self.scale)

    def add_and_normalise(self, name: str, outputs: str, residual: str) -> str:
        gain, shift = self.parameters(f"{name}.LayerNorm")
        return self.node("LayerNormalization", self.node("Add", outputs, residual), gain, shift, epsilon=self.epsilon)

    def operand(self, inputs: str) -> _Operand:
        """Its scales are fixed here, so that no sequence's result depends on the rest of its batch."""
        self.calibrated.append(inputs)
        if self.peaks is None:
            return _Operand(inputs)
        scales = fixed_scales(next(self.peaks))
        levels = self.node("QuantizeLinear", self.node("Mul", inputs, 1 / scales), _ONE, np.array(ZERO, np.uint8))
        return _Operand(levels, scales)

    def multiply(self, operand: _Operand, weight: Array, *bias: Array) -> str:
        if operand.scales is None:
            return self.node("Gemm", operand.values, weight, *bias, transB=1)
        levels, scales = quantised((weight * operand.scales).T)
        zero = np.array(operand.zero, np.uint8)
        return self.node("MatMulIntegerToFloat", operand.values, levels, _ONE, scales, zero, "", *bias)

    def multiply_after_gelu(self, inputs: str, weight: Array, bias: Array) -> str:
        """Each token has a scale of its own, for a few are hundreds of times as large as the rest."""
        node = self.node
        if self.peaks is None:
            return self.multiply(_Operand(inputs), weight, bias)
        steps = node("Div", node("ReduceMax", inputs, axes=[1]), np.array(255 - GELU_ZERO, np.float32))
        steps = node("Max", steps, np.array(GELU_FLOOR / GELU_ZERO, np.float32))
        by_token = node("Reshape", steps, [-1])
        zeros = node("Expand", np.array(GELU_ZERO, np.uint8), node("Shape", by_token))
        levels = _Operand(node("QuantizeLinear", inputs, by_token, zeros, axis=0), _ONE, GELU_ZERO)
        return node("Add", node("Mul", self.multiply(levels, weight), steps), bias)

    def classify(self, first_token: str) -> str:
        is_roberta = self.config["model_type"] in ROBERTAS
        pooler, last = ("classifier.dense", "classifier.out_proj") if is_roberta else ("pooler.dense", "classifier")
        pooled = self.node("Tanh", self.node("Gemm", first_token, *self.parameters(pooler), transB=1))
        return self.node("Gemm", pooled, *self.parameters(last), transB=1)

    def parameters(self, name: str) -> tuple[Array, Array]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]


class _Deberta(_Bert):
    """Disentangled attention: each query and each key also meets an embedding of the distance between the two."""

    projections = ("query_proj", "key_proj", "value_proj")
    score_terms = 3

    def __init__(self, checkpoint: Checkpoint, peaks: Iterator[Array] | None) -> None:
        super().__init__(checkpoint, peaks)
        node = self.node
        self.distance_embeddings = checkpoint["encoder.rel_embeddings.weight"]
        if "layer_norm" in self.config.get("norm_rel_ebd", ""):
            gain, shift = self.parameters("encoder.LayerNorm")
            centred = self.distance_embeddings - self.distance_embeddings.mean(axis=1, keepdims=True)
            self.distance_embeddings = (
                centred / np.sqrt(centred.var(axis=1, keepdims=True) + self.epsilon) * gain + shift
            )

        # n tokens lie at only 2n - 1 distances, so only those rows of the table are multiplied.
        last = node("Sub", self.length, 1)
        distances = node("Range", node("Neg", last), self.length, 1)
        self.buckets = node("Gather", self._bucket_of_distance(), node("Add", distances, checkpoint.max_tokens))

        # Where the product for query i and key j lies, in a flattened matrix of tokens by distances.
        i, j = node("Unsqueeze", self.positions, [1]), self.positions
        column = node("Add", node("Sub", i, j), last)
        repeats = node("Concat", node("Mul", self.batch, [self.heads]), [1], axis=0)
        self.query_places, self.key_places = (
            node(
                "Tile",
                node("Flatten", node("Add", node("Mul", row, node("Size", distances)), column), axis=0),
                repeats,
            )
            for row in (i, j)
        )

    def _bucket_of_distance(self) -> Array:
        """From -max_tokens up. Near distances have a row each, and far ones share rows on a logarithmic scale."""
        span = len(self.distance_embeddings) // 2
        distances = np.arange(-self.weights.max_tokens, self.weights.max_tokens)
        if self.config.get("position_buckets", -1) > 0:
            near = span // 2
            farthest = max(self.config.get("max_relative_positions", -1), 0) or self.weights.max_tokens
            way = np.log(np.maximum(np.abs(distances), near) / near) / np.log((farthest - 1) / near)
            far = np.sign(distances) * (near + np.ceil(way * (near - 1)))
            distances = np.where(np.abs(distances) <= near, distances, far)
        return np.clip(distances + span, 0, 2 * span - 1).astype(np.int64)

    def scores(self, name: str, queries: str, keys: str) -> str:
        content = super().scores(name, queries, keys)
        to_position = self._distance_scores(queries, f"{name}.key_proj", self.query_places)
        from_position = self._distance_scores(keys, f"{name}.query_proj", self.key_places)
        relative = self.node("Reshape", self.node("Add", to_position, from_position), self.node("Shape", content))
        return self.node("Add", content, relative)

    def _distance_scores(self, tokens: str, projection: str, places: str) -> str:
        node = self.node
        weight, bias = self.parameters(projection)
        table = np.einsum("pd,kd->pk", self.distance_embeddings, weight) + bias  # the same for every text
        by_head = table.reshape(-1, 1, self.heads, self.head_size)
        products = super().scores(projection, tokens, node("Gather", by_head, self.buckets))
        return node("GatherElements", node("Flatten", products, axis=2), places, axis=1)

    def classify(self, first_token: str) -> str:
        pooled = self.node("Gelu", self.node("Gemm", first_token, *self.parameters("pooler.dense"), transB=1))
        return self.node("Gemm", pooled, *self.parameters("classifier"), transB=1)
