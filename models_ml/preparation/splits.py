"""Holds pairs back so that no text is on both sides."""

import random
from collections import Counter
from collections.abc import Sequence

from models_ml.labels import Families, Scale
from models_ml.pairs import Pair


def hold_back(pairs: Sequence[Pair], count: int, scale: Scale, seed: int) -> tuple[list[Pair], list[Pair]]:
    """The remaining pairs, and about `count` pairs that share no text with them.

    Pairs linked by a text stay together. Where nearly all are linked, only the similar ones stay together, and
    the different pairs that would bridge the two sides are in neither.
    """
    for links in (pairs, list(filter(scale.is_similar, pairs))):
        families = Families(links)
        homes = [(families.of(pair.a), families.of(pair.b)) for pair in pairs]
        chosen = _choose(Counter(first for first, _ in homes), count, seed)
        held = [pair for pair, home in zip(pairs, homes, strict=True) if chosen.issuperset(home)]
        if 2 * len(held) >= count:
            break
    return [pair for pair, home in zip(pairs, homes, strict=True) if chosen.isdisjoint(home)], held


def _choose(sizes: Counter[str], count: int, seed: int) -> set[str]:
    chosen, room = set(), count
    for family in random.Random(seed).sample(list(sizes), len(sizes)):
        if room > 0 and sizes[family] <= room + count // 2:
            chosen.add(family)
            room -= sizes[family]
    return chosen
