"""Runs an exported model on the CPU with ONNX Runtime."""

import logging
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnxruntime

from models_ml.card import read_card
from models_ml.distances import Vectors
from models_ml.encoders.base import ModelError
from models_ml.encoders.cache import exported, stamp
from models_ml.encoders.lean import load_lean
from models_ml.encoders.manifest import GRAPH, Manifest, agree
from models_ml.tokens import Row

logger = logging.getLogger(__name__)
T = TypeVar("T")

PRECISIONS = ("int8", "int7", "float")
BATCH_TOKENS = 384
CHUNK_TEXTS = 8192


def open_session(model: Path | bytes, *, optimise: bool = False) -> Any:
    """A session without threads of its own: nothing spins while it waits, and it survives a fork."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
    options.log_severity_level = 4  # Errors are raised as well.
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class OnnxRunner:
    """Runs batches of equal length side by side, one to a core, which beats spreading each over the cores."""

    device = "cpu"

    def __init__(self, folder: Path, precision: str, threads: int | None) -> None:
        self.folder, self.precision, self.threads = folder, precision, threads or usable_cores()
        self.manifest, self.card, self.tokenizer = Manifest.read(folder), read_card(folder), load_lean(folder)
        self.fingerprint = self.manifest.fingerprint
        self.session = open_session(folder / GRAPH, optimise=self.manifest.traced)
        self.dimension = len(self.manifest.expected[0])
        # A traced int8 graph takes its scales from the whole batch, so each text has to run alone.
        self.batch_tokens = 1 if self.manifest.traced and precision != "float" else BATCH_TOKENS
        self.is_right = agree(self.run_rows(self.manifest.probes), np.array(self.manifest.expected, dtype=np.float32))

    def run(self, items: Sequence[T], tokenise: Callable[[Sequence[T]], list[Row]]) -> Vectors:
        chunks = (items[start : start + CHUNK_TEXTS] for start in range(0, len(items), CHUNK_TEXTS))
        return np.concatenate([self.run_rows(tokenise(chunk)) for chunk in chunks])

    def run_rows(self, rows: Sequence[Row]) -> Vectors:
        outputs = np.empty((len(rows), self.dimension), dtype=np.float32)

        def run_batch(places: list[int]) -> None:
            ids = np.array([rows[place] for place in places], dtype=np.int64)
            outputs[places] = self.session.run(None, {"ids": ids})[0]

        share = sum(map(len, rows)) // self.threads
        batches = equal_length_batches(rows, min(self.batch_tokens, share))
        with ThreadPoolExecutor(self.threads) as pool:
            list(pool.map(run_batch, batches))
        return outputs


def equal_length_batches(rows: Sequence[Row], tokens: int) -> list[list[int]]:
    """The rows' places, in batches of about `tokens`. The largest come first so that the cores finish together."""
    by_length = defaultdict(list)
    for place, row in enumerate(rows):
        by_length[len(row)].append(place)
    batches = []
    for length, places in by_length.items():
        size = max(1, tokens // length)
        batches += [places[start : start + size] for start in range(0, len(places), size)]
    return sorted(batches, key=lambda places: -len(places) * len(rows[places[0]]))


def verified_runner(name_or_folder: str, cache: Path, threads: int | None) -> OnnxRunner:
    """The fastest export that agrees with the original here. Some processors get int8 wrong, so each load tests."""
    for precision in PRECISIONS:
        runner = _open(name_or_folder, cache, precision, threads)
        if runner.is_right:
            return runner
        logger.info("%s in %s differs from the original on this machine and is not used.", name_or_folder, precision)
    raise ModelError(
        f"No ONNX export of {name_or_folder} agrees with the original. "
        f"Delete {runner.folder.parent} and try again, or use another model."
    )


def _open(name_or_folder: str, cache: Path, precision: str, threads: int | None) -> OnnxRunner:
    folder = exported(name_or_folder, cache, precision)
    seen = stamp(folder)
    try:
        return OnnxRunner(folder, precision, threads)
    except Exception:  # ONNX Runtime's errors have no common base.
        logger.warning("The export in %s is damaged and is being made again.", folder)
    try:
        return OnnxRunner(exported(name_or_folder, cache, precision, replacing=seen), precision, threads)
    except ModelError:
        raise
    except Exception as error:
        raise ModelError(f"ONNX Runtime cannot run {name_or_folder}: {error}") from error
