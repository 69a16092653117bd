"""The device, the precision and the seeds."""

import os
import random

import numpy as np
import torch

from models_ml.encoders import choose_device


def training_device(name: str) -> torch.device:
    device = torch.device(choose_device(name))
    if device.type == "cuda":
        # Without these, a GPU's sums depend on the order in which its threads finish.
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
    return device


def mixed_precision(device: torch.device, precision: str = "auto") -> torch.autocast:
    """bfloat16 where the hardware has it. It has float32's range, so the loss needs no scaling."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=precision == "auto" and native)


def seed_everything(*parts: int) -> None:
    """Seed Python, NumPy and PyTorch. Each step is seeded by its number, so a resumed run repeats it exactly."""
    seed = int(np.random.SeedSequence(parts).generate_state(1)[0])
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
