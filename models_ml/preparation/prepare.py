"""The steps of `prepare_pairs`, in the order that keeps the splits apart."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from models_ml.errors import InputError
from models_ml.labels import Scale
from models_ml.matchers.base import Matcher
from models_ml.matchers.bm25 import Bm25
from models_ml.pairs import Pair
from models_ml.preparation.audit import apart_from, audit, contradictions, key_of, leaks
from models_ml.preparation.negatives import Mix, negatives
from models_ml.preparation.splits import hold_back
from models_ml.preparation.synonyms import Synonyms, widen
from models_ml.progress import say


@dataclass(frozen=True)
class Recipe:
    validation_share: float = 0.1
    test_share: float = 0.1
    mix: Mix = field(default_factory=Mix)
    miner: Matcher = field(default_factory=Bm25)
    synonyms: Synonyms = field(default_factory=dict)
    similar_from: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class Prepared:
    splits: dict[str, list[Pair]]
    counts: dict[str, Any]
    findings: dict[str, list[Any]]
    """The conflicts, contradictions, self-pairs and leaked texts themselves."""


def prepare(pairs: Sequence[Pair], recipe: Recipe, evaluation: Sequence[Pair] = ()) -> Prepared:
    """Split first and add pairs afterwards, each split from its own texts. No split has a text of `evaluation`."""
    scale, chance = Scale.of(pairs, recipe.similar_from), random.Random(recipe.seed)
    found = audit(pairs, scale)
    usable = apart_from(found.kept, evaluation)
    rest, test = hold_back(usable, round(recipe.test_share * len(usable)), scale, recipe.seed)
    training, validation = hold_back(rest, round(recipe.validation_share * len(usable)), scale, recipe.seed)
    positives = list(filter(scale.is_similar, training))
    if not positives:
        raise InputError("No similar pairs are left to train on. Add some, or hold fewer back.")
    known = {key_of(pair) for pair in pairs}
    widened = audit(widen(positives, recipe.synonyms, chance) if recipe.synonyms else [], scale).kept
    widened = [pair for pair in apart_from(widened, [*validation, *test, *evaluation]) if key_of(pair) not in known]
    added = negatives([*training, *widened], scale, recipe.mix, recipe.miner, chance, avoid=known)
    splits = {"train": [*positives, *widened, *added.labelled, *added.hard, *added.random]}
    chance.shuffle(splits["train"])
    for name, held, share in (("validation", validation, recipe.validation_share), ("test", test, recipe.test_share)):
        if held:
            splits[name] = _with_negatives(held, scale, recipe, chance)
        elif share:
            say(f"Warning: there is no {name} split, because the pairs are too few or all share their texts.")
    findings: dict[str, list[Any]] = {
        "conflicts": [[asdict(pair) for pair in group] for group in found.conflicts],
        "contradictions": [asdict(pair) for pair in contradictions(found.kept, scale)],
        "self_pairs": [asdict(pair) for pair in found.self_pairs],
        "texts_also_in_evaluation": leaks(found.kept, evaluation),
    }
    counts = {
        "read": len(pairs),
        "repeats": found.repeats,
        **{name: len(items) for name, items in findings.items()},
        "left_out_between_splits": len(usable) - len(training) - len(validation) - len(test),
        "surplus_negatives_left_out": len(training) - len(positives) - len(added.labelled),
        "positives": len(positives),
        "synonym_positives": len(widened),
        "labelled_negatives": len(added.labelled),
        "hard_negatives": len(added.hard),
        "random_negatives": len(added.random),
        **{name: len(split) for name, split in splits.items()},
    }
    return Prepared(splits, counts, findings)


def _with_negatives(held: list[Pair], scale: Scale, recipe: Recipe, chance: random.Random) -> list[Pair]:
    """Held-back pairs stay as they were labelled. Only a split without any different pair is given some."""
    if not all(map(scale.is_similar, held)):
        return held
    added = negatives(held, scale, replace(recipe.mix, per_positive=1.0), recipe.miner, chance)
    return [*held, *added.hard, *added.random]
