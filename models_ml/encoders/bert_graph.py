"""Writes a BERT or RoBERTa model as an ONNX graph, straight from its weights.

That takes a second and needs no PyTorch, where tracing takes most of a minute and gives a slower graph.
There is no attention mask: texts that run together have the same length, so nothing is ever padded.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from models_ml.encoders.quantising import Array, InputScale, quantise_rows

FUSED = "com.microsoft"


class BertGraph:
    """Token ids (texts, tokens) to one output row per text, in float arithmetic.

    `weights` has the names of Hugging Face's BertModel. `head` is mean, cls or classifier.
    `separator` is the token after which a pair's second text begins, for a model that marks that text.
    """

    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, Array], head: str, separator: int | None = None
    ) -> None:
        self.config, self.weights, self.head, self.separator = config, weights, head, separator
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.linear_inputs: dict[str, str] = {}
        """For each layer that can be quantised, the name of the value that it reads."""

    def build(self, table: TensorProto, table_scales: Array | None = None) -> ModelProto:
        """`table` holds the token embeddings, as floats or as int8 with a scale for each row."""
        self.constants.append(table)
        states = self.embed(table.name, table_scales)
        for number in range(self.config["num_hidden_layers"]):
            states = self.layer(states, f"encoder.layer.{number}")
        self.nodes.append(helper.make_node("Identity", [self.pool(states)], ["outputs"]))
        ids = helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "tokens"])
        outputs = helper.make_tensor_value_info("outputs", TensorProto.FLOAT, ["texts", "dimension"])
        graph = helper.make_graph(self.nodes, "bert", [ids], [outputs], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def embed(self, table: str, scales: Array | None) -> str:
        tokens = self.node("Cast", self.node("Gather", table, "ids"), to=TensorProto.FLOAT)
        if scales is not None:
            tokens = self.node("Mul", tokens, self.node("Gather", scales[:, None], "ids"))
        types = self.weights["embeddings.token_type_embeddings.weight"]
        # RoBERTa numbers its positions from the one after the padding token's.
        first = 0 if self.config["model_type"] == "bert" else self.config.get("pad_token_id", 1) + 1
        positions = self.weights["embeddings.position_embeddings.weight"][first:] + types[0]
        length = self.node("Shape", "ids", start=1)
        tokens = self.node("Add", tokens, self.node("Slice", positions, np.array([0]), length))
        if self.separator is not None:
            tokens = self.node("Add", tokens, self.node("Gather", types - types[0], self.in_second_text()))
        return self.norm(tokens, "embeddings")

    def in_second_text(self) -> str:
        separators = self.node("Cast", self.node("Equal", "ids", np.array(self.separator)), to=TensorProto.INT64)
        return self.node("Min", self.node("CumSum", separators, np.array(1), exclusive=1), np.array(1))

    def layer(self, states: str, name: str) -> str:
        joined = self.linear(states, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        parts = [f"{joined}.{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [joined], parts, axis=2))
        attended = self.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=self.config["num_attention_heads"])
        states = self.residual(attended, states, f"{name}.attention.output")
        widened = self.node("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=FUSED)
        return self.residual(widened, states, f"{name}.output")

    def residual(self, value: str, skip: str, name: str) -> str:
        # ONNX Runtime's fused SkipLayerNormalization takes four times as long on a CPU as these two.
        return self.norm(self.node("Add", self.linear(value, f"{name}.dense"), skip), name)

    def norm(self, value: str, name: str) -> str:
        epsilon = float(self.config.get("layer_norm_eps", 1e-12))
        return self.node("LayerNormalization", value, *self.parameters(f"{name}.LayerNorm"), epsilon=epsilon)

    def pool(self, states: str) -> str:
        if self.head == "mean":
            pooled = self.node("ReduceMean", states, axes=[1], keepdims=0)
        else:
            pooled = self.node("Gather", states, np.array(0), axis=1)
        if self.head == "classifier":
            bert = self.config["model_type"] == "bert"
            hidden, last = ("pooler.dense", "classifier") if bert else ("classifier.dense", "classifier.out_proj")
            return self.dense(self.node("Tanh", self.dense(pooled, hidden)), last)
        return self.dense(pooled, "projection") if "projection.weight" in self.weights else pooled

    def linear(self, value: str, *names: str) -> str:
        """One of the large layers, or several that read the same value, side by side."""
        self.linear_inputs[names[0]] = value
        return self.dense(value, *names)

    def dense(self, value: str, *names: str) -> str:
        weight, bias = self.parameters(*names)
        return self.node("Add", self.node("MatMul", value, weight.T), bias)

    def parameters(self, *names: str) -> list[Array]:
        return [np.concatenate([self.weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")]

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """Add a node, with any arrays among its inputs as constants, and return the name of its output."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"n{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def constant(self, array: Array) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)


class Int8Graph(BertGraph):
    """The same graph with its large layers in int8, on scales fitted to what `original` computed."""

    def __init__(self, original: BertGraph, scales: Mapping[str, InputScale], limit: int) -> None:
        super().__init__(original.config, original.weights, original.head, original.separator)
        self.scales, self.limit = scales, limit

    def linear(self, value: str, *names: str) -> str:
        weight, bias = self.parameters(*names)
        scale = self.scales[names[0]]
        if scale.damping is not None:
            value, weight = self.node("Mul", value, 1 / scale.damping), weight * scale.damping
        step, zero = np.array(scale.step, dtype=np.float32), np.array(scale.zero, dtype=np.uint8)
        rows, row_scales = quantise_rows(weight, self.limit)
        value = self.node("QuantizeLinear", value, step, zero)
        return self.node("MatMulIntegerToFloat", value, rows.T, step, row_scales, zero, "", bias, domain=FUSED)
