"""Runs a network on a GPU with PyTorch. Nothing here touches CUDA until a model is loaded."""

import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from models_ml.distances import Vectors
from models_ml.encoders.base import ModelError
from models_ml.encoders.manifest import agree, fingerprint, sample_rows
from models_ml.networks import load_network
from models_ml.tokens import Row

logger = logging.getLogger(__name__)
T = TypeVar("T")

BATCH_TOKENS = 65536
CHUNK_TEXTS = 4096
# Tensor cores work on multiples of 8, and fewer shapes mean fewer kernels to choose.
LENGTH_STEP = 8


@dataclass(frozen=True)
class Batch:
    places: Tensor
    ids: Tensor
    mask: Tensor


class TorchRunner:
    def __init__(self, folder: Path, device: str) -> None:
        self.device, self.batch_tokens, self.lock = device, BATCH_TOKENS, threading.Lock()
        self.network = load_network(folder)
        self.card, self.tokenizer, self.dimension = self.network.card, self.network.tokenizer, self.network.dimension
        self.fingerprint = fingerprint(folder, self.card)
        probes = sample_rows(self.tokenizer, self.card)
        expected = self.network.infer(probes).numpy()
        try:
            self.precision = "half"
            self._halve()
            if not agree(self.run(probes, list), expected):
                logger.warning("%s is wrong in half precision, so it runs in full precision.", folder)
                self.precision, self.network = "float", load_network(folder).to(device)
        except RuntimeError as error:
            raise ModelError(
                f"The model cannot be loaded on {device}: {error}. Free the GPU, or use the CPU."
            ) from error

    def _halve(self) -> None:
        self.network.half().to(self.device)
        # Pooling is done in full precision, and the projection comes after it.
        if hasattr(self.network, "projection"):
            self.network.get_submodule("projection").float()

    def run(self, items: Sequence[T], tokenise: Callable[[Sequence[T]], list[Row]]) -> Vectors:
        """A second thread makes each chunk's batches while the GPU works on the chunk before."""

        def prepare(start: int) -> list[Batch]:
            return self.batches(tokenise(items[start : start + CHUNK_TEXTS]))

        outputs = np.empty((len(items), self.dimension), dtype=np.float32)
        with self.lock, ThreadPoolExecutor(1) as pool, torch.inference_mode():
            coming = pool.submit(prepare, 0)
            for start in range(0, len(items), CHUNK_TEXTS):
                batches = coming.result()
                if start + CHUNK_TEXTS < len(items):
                    coming = pool.submit(prepare, start + CHUNK_TEXTS)
                # One copy back for the whole chunk, because each makes the CPU wait for the GPU.
                results = torch.cat([self._forward(batch.ids, batch.mask) for batch in batches]).cpu()
                outputs[start + torch.cat([batch.places for batch in batches]).numpy()] = results.numpy()
        return outputs

    def batches(self, rows: Sequence[Row]) -> list[Batch]:
        """Longest first, each of at most `batch_tokens` with its padding."""
        lengths = np.fromiter(map(len, rows), dtype=np.int64, count=len(rows))
        widths = np.minimum(-(-lengths // LENGTH_STEP) * LENGTH_STEP, self.tokenizer.max_tokens)
        mask = np.arange(widths.max()) < lengths[:, None]
        ids = np.full(mask.shape, self.tokenizer.pad_id, dtype=np.int64)
        ids[mask] = np.fromiter(chain.from_iterable(rows), dtype=np.int64)
        batches, order = [], np.argsort(-lengths, kind="stable")
        while len(order):
            width = widths[order[0]]
            places, order = np.split(order, [max(1, self.batch_tokens // width)])
            inputs = (self._staged(matrix[places, :width]) for matrix in (ids, mask))
            batches.append(Batch(torch.from_numpy(places), *inputs))
        return batches

    def _staged(self, matrix: np.ndarray) -> Tensor:
        """Page-locked memory lets the copy to the GPU run alongside its work."""
        tensor = torch.from_numpy(matrix).long()
        return tensor.pin_memory() if self.device.startswith("cuda") else tensor

    def _forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        if ids.numel() <= self.batch_tokens or len(ids) == 1:
            try:
                outputs: Tensor = self.network(*(part.to(self.device, non_blocking=True) for part in (ids, mask)))
                return outputs.float()
            except torch.OutOfMemoryError as error:
                if len(ids) == 1:
                    raise ModelError(
                        "The GPU has no memory left for a single text. Free it, or use the CPU."
                    ) from error
                self.batch_tokens = ids.numel() // 2
                logger.warning("The GPU ran out of memory. Batches now hold %d tokens.", self.batch_tokens)
        # Outside the handler, whose traceback would keep the failed batch's tensors alive.
        return torch.cat([self._forward(*half) for half in zip(ids.chunk(2), mask.chunk(2), strict=True)])
