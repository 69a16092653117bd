"""Exports a BERT or RoBERTa model without PyTorch."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from safetensors import safe_open
from safetensors.numpy import load_file

from models_ml.card import BILSTM, CROSS_ENCODER, ModelCard, read_json
from models_ml.distances import Vectors
from models_ml.encoders.bert_graph import BertGraph, Int8Graph
from models_ml.encoders.cpu import open_session
from models_ml.encoders.hub import PROJECTION, WEIGHTS
from models_ml.encoders.quantising import WEIGHT_LIMITS, Array, InputScale, fit_scale, quantise_rows
from models_ml.tokens import PieceTokenizer, Row, Tokenizer

TABLE = "embeddings.word_embeddings.weight"
TABLE_FILE = "tokens.bin"
BLOCK_ROWS = 256
RANDOM_LENGTHS = (3, 20, 126)


def is_plain_bert(folder: Path, card: ModelCard) -> bool:
    if card.kind == BILSTM:
        return False
    config = read_json(folder / "config.json")
    with safe_open(folder / WEIGHTS, "np") as file:
        names = file.keys()
        readable = all(file.get_slice(name).get_dtype() in {"F32", "F16", "I64"} for name in names)
    return (
        readable
        and config.get("model_type") in {"bert", "roberta", "xlm-roberta"}
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


class DirectExport:
    def __init__(self, folder: Path, card: ModelCard, tokenizer: Tokenizer) -> None:
        self.tokenizer, self.config = tokenizer, read_json(folder / "config.json")
        file = safe_open(folder / WEIGHTS, "np")
        stored = {_usual_name(name): name for name in file.keys()}  # noqa: SIM118
        # The table is most of a multilingual model, so it is read in pieces.
        self.table = file.get_slice(stored.pop(TABLE))
        self.vocabulary: int = self.table.get_shape()[0]
        self.weights = {name: np.asarray(file.get_tensor(key), dtype=np.float32) for name, key in stored.items()}
        if card.network.get("projection"):
            self.weights |= {f"projection.{name}": value for name, value in load_file(folder / PROJECTION).items()}
        self.head = "classifier" if card.kind == CROSS_ENCODER else card.pooling
        self.separator = None
        if card.kind == CROSS_ENCODER and isinstance(tokenizer, PieceTokenizer) and tokenizer.second_type:
            self.separator = tokenizer.middle[0]

    def write(self, path: Path, precision: str, calibration: Sequence[Row], probes: Sequence[Row]) -> Vectors:
        """Write the graph, and return what the probes give in float arithmetic."""
        expected, scales = self._run_in_float([*calibration, *self._random_rows()], probes)
        graph = BertGraph(self.config, self.weights, self.head, self.separator)
        if precision in WEIGHT_LIMITS:
            graph = Int8Graph(graph, scales, WEIGHT_LIMITS[precision])
        onnx.save_model(graph.build(*self._write_table(path.with_name(TABLE_FILE), precision)), path)
        return expected

    def _write_table(self, path: Path, precision: str) -> tuple[onnx.TensorProto, Array | None]:
        """In a file of its own, the table is mapped into memory and shared between processes."""
        scales = []
        with path.open("wb") as file:
            for start in range(0, self.vocabulary, BLOCK_ROWS):
                block = self._table_rows(start, min(start + BLOCK_ROWS, self.vocabulary))
                if precision in WEIGHT_LIMITS:
                    block, block_scales = quantise_rows(block)
                    scales.append(block_scales)
                file.write(block.tobytes())
        table = onnx.TensorProto(name=TABLE, dims=self.table.get_shape(), data_location=onnx.TensorProto.EXTERNAL)
        table.data_type = onnx.TensorProto.INT8 if scales else onnx.TensorProto.FLOAT
        table.external_data.add(key="location", value=path.name)
        return table, np.concatenate(scales) if scales else None

    def _table_rows(self, start: int, end: int) -> Array:
        return np.asarray(self.table[start:end], dtype=np.float32)

    def _random_rows(self) -> list[Row]:
        """Nonsense drives the layers harder than prose does, so the scales leave room for it."""
        random, tokenizer = np.random.default_rng(0), self.tokenizer
        lengths = [min(length, tokenizer.room) for length in RANDOM_LENGTHS]
        return [
            tokenizer.prefix + random.integers(self.vocabulary, size=n).tolist() + tokenizer.suffix for n in lengths
        ]

    def _run_in_float(self, calibration: Sequence[Row], probes: Sequence[Row]) -> tuple[Vectors, dict[str, InputScale]]:
        # This graph gets only the tokens in use, renumbered.
        used = np.unique(np.concatenate([*calibration, *probes]))
        separator = None if self.separator is None else int(used.searchsorted(self.separator))
        graph = BertGraph(self.config, self.weights, self.head, separator)
        model = graph.build(
            onnx.numpy_helper.from_array(np.concatenate([self._table_rows(n, n + 1) for n in used]), TABLE)
        )
        watched = list(graph.linear_inputs.values())
        model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, watched))
        session = open_session(model.SerializeToString())

        def run(names: list[str], row: Row) -> list[Array]:
            return [value[0] for value in session.run(names, {"ids": used.searchsorted([row])})]

        ranges = [[(x.min(axis=0), x.max(axis=0)) for x in run(watched, row)] for row in calibration]
        scales = dict(
            zip(graph.linear_inputs, (fit_scale(np.concatenate(x)) for x in zip(*ranges, strict=True)), strict=True)
        )
        return np.array([run(["outputs"], row)[0] for row in probes]), scales


def _usual_name(name: str) -> str:
    """Checkpoints with a head prefix the encoder's weights, and old ones call a norm's weights gamma and beta."""
    return re.sub(r"^(bert|roberta)\.", "", name).replace(".gamma", ".weight").replace(".beta", ".bias")
