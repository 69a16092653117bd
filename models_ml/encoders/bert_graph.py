"""Writes a BERT encoder as an ONNX graph of ONNX Runtime's fused operators.

The graph is built from the weights, which takes a second where tracing and optimising take a minute.
It has no attention mask: texts that run together have the same length, so nothing is ever padded.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

Array = NDArray[Any]
FUSED = "com.microsoft"


def quantise(rows: Array) -> tuple[Array, Array]:
    """Int8 values and one scale per row."""
    scales = np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-12) / 127
    scaled = rows / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales.astype(np.float32)


class BertGraph:
    """From token embeddings (texts, tokens, hidden) to the last layer's states, of the same shape."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Array], *, int8: bool) -> None:
        self.config, self.weights, self.int8 = config, weights, int8
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def build(self) -> ModelProto:
        states = self.node("LayerNormalization", "embeddings", *self.norm("embeddings"), epsilon=self.epsilon)
        for number in range(self.config["num_hidden_layers"]):
            states = self.layer(states, f"encoder.layer.{number}")
        shape = ["texts", "tokens", self.config["hidden_size"]]
        ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embeddings", states)]
        graph = helper.make_graph(self.nodes, "bert", ends[0], ends[1], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    @property
    def epsilon(self) -> float:
        return float(self.config.get("layer_norm_eps", 1e-12))

    def layer(self, states: str, name: str) -> str:
        parts = [self.linear(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=self.config["num_attention_heads"])
        states = self.residual(attended, states, f"{name}.attention.output")
        widened = self.node("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=FUSED)
        return self.residual(widened, states, f"{name}.output")

    def residual(self, value: str, skip: str, name: str) -> str:
        dense = self.linear(value, f"{name}.dense")
        return self.node("SkipLayerNormalization", dense, skip, *self.norm(name), domain=FUSED, epsilon=self.epsilon)

    def linear(self, value: str, name: str) -> str:
        weight, bias = self.weights[f"{name}.weight"], self.constant(self.weights[f"{name}.bias"])
        if not self.int8:
            return self.node("Add", self.node("MatMul", value, self.constant(weight.T)), bias)
        values, scales = quantise(weight)
        inputs = value, self.constant(values.T), self.constant(scales), "", bias
        return self.node("DynamicQuantizeMatMul", *inputs, domain=FUSED)

    def norm(self, name: str) -> list[str]:
        return [self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]

    def constant(self, array: Array) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
