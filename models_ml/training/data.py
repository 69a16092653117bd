"""A run's labelled pairs, checked."""

from collections.abc import Sequence
from dataclasses import dataclass

from models_ml.errors import InputError
from models_ml.labels import Scale
from models_ml.pairs import Pair
from models_ml.preparation.audit import audit, leaks
from models_ml.preparation.splits import hold_back
from models_ml.progress import say
from models_ml.training.settings import Settings

VALIDATION_SHARE = 0.1
FEWEST_HELD_BACK = 10


@dataclass(frozen=True)
class Data:
    training: Sequence[Pair]
    validation: Sequence[Pair]
    scale: Scale


def checked_data(pairs: Sequence[Pair], validation: Sequence[Pair], settings: Settings) -> Data:
    """Leave out what would mislead training, and say so. Validation pairs that were given stay as they are."""
    scale = Scale.of([*pairs, *validation], settings.similar_from)
    found = audit(pairs, scale)
    training = found.kept
    if len(training) < len(pairs):
        say(
            f"Left out {len(pairs) - len(training)} training pairs: {found.repeats} repeats, {len(found.self_pairs)} "
            f"of a text with itself, and those of {len(found.conflicts)} conflicting labels. prepare_pairs lists them."
        )
    if not validation:
        count = max(round(VALIDATION_SHARE * len(training)), min(FEWEST_HELD_BACK, len(training) // 3))
        training, validation = hold_back(training, count, scale, settings.seed)
        say(f"Held back {len(validation)} pairs for validation.")
    elif leaked := leaks(training, validation):
        say(
            f"Warning: {len(leaked)} texts are in both the training and the validation data, which flatters the "
            "scores. prepare_pairs --evaluation lists and removes them."
        )
    if len(training) < 2 or len(validation) < 2:
        raise InputError("There are too few distinct pairs to train and validate on. Add more.")
    return Data(training, validation, scale)
