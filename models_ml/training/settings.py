"""Every choice that decides what a training run produces."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any

from models_ml.card import BERT, BILSTM, CROSS_ENCODER, FUSION
from models_ml.errors import InputError

VECTOR_LOSSES = ("contrastive", "triplet", "graded", "cosent", "distillation")
LOSSES = {
    BILSTM: VECTOR_LOSSES,
    BERT: VECTOR_LOSSES,
    CROSS_ENCODER: ("cross-entropy", "cosent"),
    FUSION: ("cross-entropy",),
}
DISTANCES = ("euclidean", "cosine", "manhattan", "exponential")
ADVERSARIAL = ("raw", "scaled")

NEW_BILSTM = {"learning_rate": 3e-4, "batch_size": 128, "epochs": 30, "clip": 3.0}
ADAPTED_BILSTM = NEW_BILSTM | {"learning_rate": 1e-4, "epochs": 10}
DISTILLED_BILSTM = NEW_BILSTM | {"learning_rate": 3e-3, "batch_size": 64, "epochs": 8}
NEW_BERT = {"learning_rate": 2e-5, "batch_size": 64, "epochs": 3, "clip": 1.0}
ADAPTED_BERT = NEW_BERT | {"learning_rate": 1e-5, "epochs": 5}
MAY_BE_ZERO = ("seed", "dropout", "bands", "class_weights")


@dataclass(frozen=True)
class Settings:
    """None means: the default for this kind of model and this loss, which `completed` fills in."""

    kind: str = BERT
    start: str | None = None
    """The model to continue from, by name or folder. A new BiLSTM has none."""
    loss: str | None = None
    seed: int = 0
    epochs: int | None = None
    patience: int = 3
    batch_size: int | None = None
    learning_rate: float | None = None
    clip: float | None = None
    precision: str = "auto"
    similar_from: float | None = None

    distance: str = "euclidean"
    margin: float | None = None
    xi: float = 0.1
    bands: tuple[float, ...] | None = None
    class_weights: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    scale: float = 10.0
    adversarial: str | None = None
    epsilon: float = 1.0

    max_tokens: int | None = None
    projection: int | None = None
    dictionary: tuple[str, ...] = ()
    train_embeddings: bool = False
    embedding: int = 200
    hidden: int = 256
    layers: int = 2
    dropout: float | None = None

    def completed(self, *, adapting: bool, graded_labels: bool) -> "Settings":
        """`adapting` is true when continuing a model that was trained here, which takes smaller steps."""
        loss = self.loss or ("cosent" if graded_labels and self.kind != CROSS_ENCODER else LOSSES[self.kind][0])
        new_bilstm = DISTILLED_BILSTM if loss == "distillation" else NEW_BILSTM
        new, adapted = (new_bilstm, ADAPTED_BILSTM) if self.kind == BILSTM else (NEW_BERT, ADAPTED_BERT)
        defaults: dict[str, Any] = {"loss": loss, **(adapted if adapting else new)}
        completed = replace(self, **{name: value for name, value in defaults.items() if getattr(self, name) is None})
        completed.check()
        return completed

    def check(self) -> None:
        if self.loss and self.loss not in LOSSES[self.kind]:
            raise InputError(f"The {self.loss} loss does not fit a {self.kind}. Use: {', '.join(LOSSES[self.kind])}.")
        for field in fields(self):
            _check_numbers(field.name, getattr(self, field.name))
        if len(self.class_weights) != 4:
            raise InputError("--class-weights takes four numbers, from the nearest class to the farthest.")
        if self.bands and (len(self.bands) != 4 or sorted(self.bands) != list(self.bands)):
            raise InputError("--bands takes four rising distances, such as 0,0.35,0.7,1.05.")
        if (self.dropout or 0) >= 1 or self.seed >= 2**32 or (self.max_tokens or 8) < 8:
            raise InputError("--dropout must be below 1, --seed below 2^32 and --max-tokens at least 8.")
        if self.dictionary and self.kind != BILSTM:
            raise InputError("--dictionary guides jieba, which only the BiLSTM uses. BERT has its own word pieces.")
        if self.projection and self.kind == CROSS_ENCODER:
            raise InputError("A cross-encoder gives no vectors, so it takes no --projection.")


def _check_numbers(name: str, value: object) -> None:
    for number in value if isinstance(value, tuple) else (value,):
        if type(number) not in (int, float) or name == "similar_from":
            continue
        if not math.isfinite(number) or number < 0 or (number == 0 and name not in MAY_BE_ZERO):
            least = "0 or more" if name in MAY_BE_ZERO else "above 0"
            raise InputError(f"--{name.replace('_', '-')} must be {least}, not {number}.")
