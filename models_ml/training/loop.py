"""Epochs of steps, with validation, early stopping and checkpoints."""

import math
import time

import numpy as np
import torch
from torch import Tensor

from models_ml.errors import InputError
from models_ml.networks import Network
from models_ml.progress import progress_bar, say
from models_ml.training.checkpoint import Checkpoint, Progress
from models_ml.training.interruption import deferred_interruption
from models_ml.training.objectives import Objective
from models_ml.training.runtime import mixed_precision, seed_everything
from models_ml.training.settings import Settings
from models_ml.training.step import backpropagate
from models_ml.training.validation import Validation

WARM_UP_SHARE = 0.1
SECONDS_BETWEEN_CHECKPOINTS = 120


class Loop:
    def __init__(
        self, network: Network, objective: Objective, validation: Validation, settings: Settings, checkpoint: Checkpoint
    ) -> None:
        assert settings.epochs and settings.batch_size and settings.learning_rate and settings.clip
        self.network, self.objective, self.validation = network, objective, validation
        self.settings, self.checkpoint = settings, checkpoint
        self.epochs, self.rate, self.clip = settings.epochs, settings.learning_rate, settings.clip
        self.steps_per_epoch = math.ceil(len(objective) / settings.batch_size)
        self.weights: dict[str, Tensor] = {name: p for name, p in network.named_parameters() if p.requires_grad}
        self.best: dict[str, Tensor] = {}
        self.optimiser = torch.optim.AdamW(self.weights.values(), lr=self.rate, fused=True)
        self.progress = Progress()
        self.saved_at = time.monotonic()

    def run(self) -> Progress:
        """Train, or go on from the checkpoint. Leaves the network with its best epoch's weights."""
        if restored := self.checkpoint.restore(self.weights, self.best, self.optimiser):
            self.progress = restored
            say(f"Resuming at step {restored.step}.")
        else:
            self.progress.start = self._validate("Before training")
        while not self._finished():
            self._train_epoch(len(self.progress.history) + 1)
            self._close_epoch(len(self.progress.history) + 1)
        self.network.load_state_dict(self.best, strict=False)
        return self.progress

    def _finished(self) -> bool:
        done = len(self.progress.history)
        return done >= self.epochs or done - self.progress.best_epoch >= self.settings.patience

    def _train_epoch(self, epoch: int) -> None:
        self.network.train()
        order = np.random.default_rng([self.settings.seed, epoch]).permutation(len(self.objective))
        batches = np.array_split(order, self.steps_per_epoch)
        done = self.progress.step - (epoch - 1) * self.steps_per_epoch
        with deferred_interruption() as interrupted:
            for chosen in progress_bar(batches[done:], f"Epoch {epoch}/{self.epochs}", done=done):
                self._step(chosen.tolist())
                if interrupted.is_set() or time.monotonic() - self.saved_at > SECONDS_BETWEEN_CHECKPOINTS:
                    self._save()
                if interrupted.is_set():
                    raise KeyboardInterrupt

    def _step(self, chosen: list[int]) -> None:
        seed_everything(self.settings.seed, self.progress.step)
        self.optimiser.param_groups[0]["lr"] = self.rate * self._pace()
        self.optimiser.zero_grad()
        loss = backpropagate(self.network, self.objective.batch(chosen), self.settings)
        norm = torch.nn.utils.clip_grad_norm_(self.weights.values(), self.clip)
        if not math.isfinite(loss + norm.item()):
            raise InputError("Training diverged: the loss is no longer a number. Lower --learning-rate.")
        self.optimiser.step()
        self.progress.step += 1
        self.progress.loss_sum += loss

    def _pace(self) -> float:
        """The learning rate rises over the first tenth of the steps and then falls evenly to nothing."""
        total = self.epochs * self.steps_per_epoch
        warm_up = math.ceil(WARM_UP_SHARE * total)
        return min((self.progress.step + 1) / warm_up, (total - self.progress.step) / (total - warm_up + 1))

    def _close_epoch(self, epoch: int) -> None:
        progress, merit = self.progress, self.validation.merit
        loss, progress.loss_sum = progress.loss_sum / self.steps_per_epoch, 0.0
        scores = self._validate(f"Epoch {epoch}, loss {loss:.4f}")
        if epoch == 1 or merit(scores) > merit(progress.history[progress.best_epoch - 1]):
            progress.best_epoch = epoch
            self.best = {name: value.detach().cpu().clone() for name, value in self.weights.items()}
        progress.history.append({"loss": loss, **scores})
        self._save()

    def _validate(self, when: str) -> dict[str, float]:
        with mixed_precision(self.network.device, self.settings.precision):
            scores = self.validation.measure()
        say(f"{when}: " + ", ".join(f"{name} {value:.4f}" for name, value in scores.items() if name != "on_edge"))
        return scores

    def _save(self) -> None:
        self.checkpoint.save(self.progress, self.weights, self.best, self.optimiser)
        self.saved_at = time.monotonic()
