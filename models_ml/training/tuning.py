"""Trains once for each combination of settings and keeps the best on the validation data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from models_ml.card import CARD, ModelCard, read_card, write_card
from models_ml.pairs import Pair
from models_ml.progress import say
from models_ml.training.runs import Run, train
from models_ml.training.settings import Settings
from models_ml.workspace import fingerprint, workspace


def tune(
    settings: Settings, run: Run, grid: Mapping[str, Sequence[Any]], pairs: Sequence[Pair], validation: Sequence[Pair]
) -> ModelCard:
    """When it is repeated after an interruption, the trials that finished are not run again."""
    choices = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    for choice in choices:
        replace(settings, **choice).check()
    with workspace(run.output, restart=run.restart) as work:
        folders = [work.folder / fingerprint(settings, choice, pairs, validation) for choice in choices]
        for number, (choice, folder) in enumerate(zip(choices, folders, strict=True), 1):
            say(f"Trial {number} of {len(choices)}: {choice}")
            if not (folder / CARD).exists():
                train(replace(settings, **choice), Run(folder, run.device), pairs, validation)
        cards = [read_card(folder) for folder in folders]
        results = [card.scores[card.training["criterion"]] for card in cards]
        winner = results.index(max(results))
        trials = [{**choice, "score": result} for choice, result in zip(choices, results, strict=True)]
        card = replace(cards[winner], training={**cards[winner].training, "trials": trials})
        folders[winner].replace(work.result)
        write_card(work.result, card)
        say(f"Best: {choices[winner]}")
        return card
