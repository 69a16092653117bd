"""What an interrupted run needs to go on, in one safetensors file that is replaced whole."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from models_ml.errors import InputError


@dataclass
class Progress:
    step: int = 0
    loss_sum: float = 0.0
    """Over the steps of the epoch under way."""
    start: dict[str, float] = field(default_factory=dict)
    """The validation scores before any training."""
    history: list[dict[str, float]] = field(default_factory=list)
    """Each finished epoch's mean loss and validation scores."""
    best_epoch: int = 0


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    fingerprint: str
    """Of the settings and the data: a checkpoint continues only the run that wrote it."""

    def save(
        self, progress: Progress, weights: dict[str, Tensor], best: dict[str, Tensor], optimiser: torch.optim.Optimizer
    ) -> None:
        tensors = {f"weights/{name}": value for name, value in weights.items()}
        tensors |= {f"best/{name}": value for name, value in best.items()}
        for number, state in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{number}/{name}": value for name, value in state.items()}
        unfinished = self.path.with_suffix(".writing")
        metadata = {"fingerprint": self.fingerprint, "progress": json.dumps(asdict(progress))}
        save_file({name: value.detach().cpu() for name, value in tensors.items()}, unfinished, metadata)
        unfinished.replace(self.path)

    def restore(
        self, weights: dict[str, Tensor], best: dict[str, Tensor], optimiser: torch.optim.Optimizer
    ) -> Progress | None:
        """Fill the arguments from the file. None if there is no file."""
        if not self.path.exists():
            return None
        progress = self._progress()
        states: dict[int, dict[str, Tensor]] = {}
        for key, value in load_file(self.path).items():
            part, name = key.split("/", 1)
            if part == "weights":
                weights[name].data.copy_(value)
            elif part == "best":
                best[name] = value.clone()
            else:
                number, name = name.split("/")
                states.setdefault(int(number), {})[name] = value.clone()
        optimiser.load_state_dict({**optimiser.state_dict(), "state": states})
        return progress

    def _progress(self) -> Progress:
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
        except SafetensorError as error:
            raise InputError(f"The checkpoint {self.path} is damaged. Add --restart to start again.") from error
        if metadata.get("fingerprint") != self.fingerprint:
            raise InputError(
                f"{self.path.parent} holds an interrupted run with other settings or data. Repeat that command to "
                "resume it, or add --restart to discard it."
            )
        return Progress(**json.loads(metadata["progress"]))
