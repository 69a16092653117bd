"""Loads a model for the device at hand. The heavy libraries are imported only here, on first use."""

from __future__ import annotations

import ctypes
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from models_ml.encoders.base import Encoder, ModelError
from models_ml.encoders.hub import model_folder

if TYPE_CHECKING:
    from models_ml.encoders.serving import Reranker, Runner


def prepare(name_or_folder: str, cache: Path) -> str:
    """Download, export and verify the model unless that is done, and return its fingerprint.

    From then on it loads without the network. Any number of processes may call this at once.
    """
    return _runner(name_or_folder, cache, "cpu", None).fingerprint


def load_encoder(name_or_folder: str, cache: Path, *, device: str = "auto", threads: int | None = None) -> Encoder:
    """A BERT or Siamese encoder, prepared first if need be. `device` is auto, cpu, cuda or cuda:N."""
    from models_ml.card import CROSS_ENCODER
    from models_ml.encoders.serving import DualEncoder

    runner = _runner(name_or_folder, cache, device, threads)
    if runner.card.kind == CROSS_ENCODER:
        raise ModelError(f"{name_or_folder} is a cross-encoder, which gives no vectors. Use a BERT or BiLSTM encoder.")
    return DualEncoder(name_or_folder, runner)


def load_reranker(name_or_folder: str, cache: Path, *, device: str = "auto", threads: int | None = None) -> Reranker:
    """A cross-encoder, prepared first if need be."""
    from models_ml.card import CROSS_ENCODER
    from models_ml.encoders.serving import Reranker

    runner = _runner(name_or_folder, cache, device, threads)
    if runner.card.kind != CROSS_ENCODER or runner.dimension != 1:
        raise ModelError(f"{name_or_folder} is not a cross-encoder with one output. Train one with the train command.")
    return Reranker(name_or_folder, runner)


def choose_device(device: str = "auto") -> str:
    """Resolve `auto` to cuda or cpu. PyTorch is imported only on a machine that has NVIDIA's driver."""
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", device):
        raise ModelError(f"There is no device {device!r}. Use auto, cpu, cuda or cuda:N.")
    if device == "cpu":
        return device
    if _has_cuda():
        return "cuda" if device == "auto" else device
    if device != "auto":
        raise ModelError("CUDA is not available. Install NVIDIA's driver and a CUDA build of PyTorch, or use the CPU.")
    return "cpu"


def _has_cuda() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()


def _runner(name_or_folder: str, cache: Path, device: str, threads: int | None) -> Runner:
    device = choose_device(device)
    if device == "cpu":
        from models_ml.encoders.cpu import verified_runner

        return verified_runner(name_or_folder, cache, threads)
    from models_ml.encoders.gpu import TorchRunner

    return TorchRunner(model_folder(name_or_folder), device)
