"""The learned part of detection, kept as plain arrays in one file. `manage.py fit_decision` makes it."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from checker.engine.scorer import Scorer
from checker.engine.terms import Rarities
from files.assets import ASSETS

SHIPPED = ASSETS / "fixtures" / "decision.npz"
STAGES = ("leads", "gate", "edges", "passage")


@dataclass(frozen=True)
class Decision:
    rarities: Rarities
    leads: Scorer  # Is a lead worth a closer look?
    gate: Scorer  # Is a passage worth the encoder's time?
    edges: Scorer  # Does a sentence in or beside it belong to it?
    passage: Scorer  # Was the passage reused?

    def save(self, file: Path) -> None:
        scorers = {
            f"{stage}.{field.name}": getattr(getattr(self, stage), field.name)
            for stage in STAGES
            for field in fields(Scorer)
        }
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".part.npz")  # A worker may be reading the old one.
        np.savez_compressed(draft, rarities=self.rarities, **scorers)
        draft.replace(file)


def load(file: Path) -> Decision:
    with np.load(file, allow_pickle=False) as arrays:
        scorers = [Scorer(*(arrays[f"{stage}.{field.name}"] for field in fields(Scorer))) for stage in STAGES]
        return Decision(arrays["rarities"], *scorers)


@cache
def shipped() -> Decision:
    return load(SHIPPED)
