"""Prepares a model once and loads it for the device at hand."""

import hashlib
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from models_ml.encoders.base import Encoder
from models_ml.encoders.hub import WEIGHTS, model_folder


def prepare(name_or_folder: str, cache: Path) -> Path:
    from filelock import FileLock

    target = cache / ("v0-" + hashlib.sha256(name_or_folder.encode()).hexdigest()[:16])
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not (target / "model.onnx").exists():
            import numpy as np
            from safetensors.numpy import load_file

            from models_ml.encoders.bert_graph import BertGraph

            folder = model_folder(name_or_folder)
            weights = load_file(folder / WEIGHTS)
            target.mkdir(exist_ok=True)
            np.save(target / "tokens.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
            kind = weights["embeddings.token_type_embeddings.weight"][0]
            np.save(target / "positions.npy", weights["embeddings.position_embeddings.weight"] + kind)
            (target / "tokenizer.json").write_bytes((folder / "tokenizer.json").read_bytes())
            graph = BertGraph(json.loads((folder / "config.json").read_text()), weights, int8=True).build()
            (target / "model.onnx").write_bytes(graph.SerializeToString())
    return target


class OnnxEncoder:
    def __init__(self, name: str, folder: Path, threads: int | None) -> None:
        import numpy as np
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.table = np.load(folder / "tokens.npy", mmap_mode="r")
        self.positions = np.load(folder / "positions.npy")
        self.name, self.fingerprint, self.device = name, folder.name, "cpu"
        self.dimension, self.max_tokens = self.table.shape[1], 128
        self.threads = threads or os.cpu_count()

    def encode(self, texts: Sequence[str]) -> Any:
        import numpy as np

        from models_ml.distances import unit

        def run(ids: list[int]) -> Any:
            embeddings = self.table[ids] + self.positions[: len(ids)]
            return self.session.run(None, {"embeddings": embeddings[None]})[0][0].mean(axis=0)

        rows = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        with ThreadPoolExecutor(self.threads) as pool:
            return unit(np.array(list(pool.map(run, rows)), dtype=np.float32).reshape(-1, self.dimension))


def load_encoder(name_or_folder: str, cache: Path, *, device: str = "auto", threads: int | None = None) -> Encoder:
    return OnnxEncoder(name_or_folder, prepare(name_or_folder, cache), threads)
