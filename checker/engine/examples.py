"""Our own labelled examples, which ship with the product: see fixtures/labelled."""

import tomllib
from dataclasses import dataclass

from files.assets import ASSETS

FOLDER = ASSETS / "fixtures" / "labelled"


@dataclass(frozen=True)
class Passage:
    """Sentences. `reworded` and `translated` follow `source` one by one; `honest` only shares its subject."""

    source: list[str]
    reworded: list[str]
    translated: list[str]
    honest: list[str]


@dataclass(frozen=True)
class Question:
    """An English source, with answers that revise it lightly, revise it heavily or owe it nothing."""

    title: str
    source: str
    light: list[str]
    heavy: list[str]
    honest: list[str]


def passages() -> list[Passage]:
    entries = tomllib.loads((FOLDER / "passages.toml").read_text(encoding="utf-8"))["passage"]
    return [Passage(**{name: text.splitlines() for name, text in entry.items()}) for entry in entries]


def questions() -> list[Question]:
    entries = tomllib.loads((FOLDER / "answers.toml").read_text(encoding="utf-8"))["question"]
    return [Question(**entry) for entry in entries]
