"""Exports any of the networks by tracing it in PyTorch."""

import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from models_ml.distances import Vectors
from models_ml.encoders.quantising import WEIGHT_LIMITS
from models_ml.networks import Network, load_network
from models_ml.tokens import Row

AXES = {0: "texts", 1: "tokens"}


class Unpadded(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor) -> Tensor:
        outputs: Tensor = self.network(ids, torch.ones_like(ids))
        return outputs


def trace(module: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    """Write `module` in standard ONNX operators. Each input is (texts, tokens)."""
    with warnings.catch_warnings():
        # The tracer warns of every shape that it sees tested; the export is verified on other shapes instead.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            output_names=["outputs"],
            dynamic_axes={**dict.fromkeys(inputs, AXES), "outputs": {0: "texts"}},
            opset_version=17,
            dynamo=False,
        )


def write_graph(module: nn.Module, inputs: dict[str, Tensor], path: Path, precision: str) -> None:
    if precision not in WEIGHT_LIMITS:
        trace(module, inputs, path)
        return
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        original = Path(scratch) / path.name
        trace(module, inputs, original)
        logging.disable(logging.WARNING)  # The quantiser advises a step that is for static quantisation.
        try:
            quantize_dynamic(
                original,
                path,
                op_types_to_quantize=["MatMul", "LSTM"],
                per_channel=True,
                reduce_range=True,  # Without VNNI, full-range weights overflow on texts that no probe foresees.
                weight_type=QuantType.QInt8,
                use_external_data_format=True,
            )
        finally:
            logging.disable(logging.NOTSET)


def write_traced(folder: Path, path: Path, precision: str, probes: Sequence[Row]) -> Vectors:
    """Write the graph that the site runs, and return what PyTorch gives for the probes."""
    network = load_network(folder)
    write_graph(Unpadded(network), {"ids": torch.tensor([probes[0], probes[0]])}, path, precision)
    return network.infer(probes).numpy()
