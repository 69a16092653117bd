"""Finds what would mislead training or flatter its scores."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from models_ml.labels import Families, Scale, labels_of
from models_ml.pairs import Pair, texts_of
from models_ml.text import identity

Key = frozenset[str]


@dataclass
class Audit:
    kept: list[Pair] = field(default_factory=list)
    self_pairs: list[Pair] = field(default_factory=list)
    repeats: int = 0
    conflicts: list[list[Pair]] = field(default_factory=list)
    """Each is one pair of texts, in either order, with the different labels that it was given."""


def key_of(pair: Pair) -> Key:
    """The same for a pair in either order, however its texts are spaced or punctuated."""
    return frozenset((identity(pair.a), identity(pair.b)))


def audit(pairs: Sequence[Pair], scale: Scale) -> Audit:
    """Keep each pair of two different texts once.

    Grades that differ are averaged, unless they disagree on whether the pair is similar: then it is left out.
    """
    result, groups = Audit(), defaultdict(list)
    for pair in pairs:
        groups[key_of(pair)].append(pair)
    for texts, group in groups.items():
        if len(texts) == 1:
            result.self_pairs += group
            continue
        labels = {pair.label for pair in group}
        result.repeats += len(group) - len(labels)
        if len(labels) > 1:
            result.conflicts.append(group)
        if len(set(map(scale.is_similar, group))) == 1:
            result.kept.append(replace(group[0], label=float(labels_of(group).mean())) if len(labels) > 1 else group[0])
    return result


def contradictions(pairs: Sequence[Pair], scale: Scale) -> list[Pair]:
    """Pairs with the lowest label whose texts are linked through pairs with the highest: A = B, B = C, but A ≠ C."""
    families = Families(pair for pair in pairs if pair.label == scale.high)
    return [pair for pair in pairs if pair.label == scale.low and families.of(pair.a) == families.of(pair.b)]


def leaks(training: Sequence[Pair], held_out: Sequence[Pair]) -> list[str]:
    """The training texts that the held-out pairs also have, however they are spaced or punctuated."""
    seen = {identity(text) for text in texts_of(held_out)}
    return [text for text in texts_of(training) if identity(text) in seen]


def apart_from(training: Sequence[Pair], held_out: Sequence[Pair]) -> list[Pair]:
    leaked = set(leaks(training, held_out))
    return [pair for pair in training if pair.a not in leaked and pair.b not in leaked]
