"""Adds different pairs until there are enough for each similar one."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from models_ml.labels import Families, Scale
from models_ml.matchers.base import Matcher
from models_ml.pairs import Pair, texts_of
from models_ml.preparation.audit import Key, key_of
from models_ml.progress import progress_bar

MOST_NEIGHBOURS = 50
DRAWS_PER_NEGATIVE = 20


@dataclass(frozen=True)
class Mix:
    per_positive: float = 1.3
    hard_share: float = 0.3
    neighbours: int = 5


@dataclass(frozen=True)
class Negatives:
    labelled: list[Pair]
    hard: list[Pair]
    random: list[Pair]


class Miner:
    """Offers each new pair once, and never one whose texts are known to match, even through other texts."""

    def __init__(self, pairs: Sequence[Pair], scale: Scale, chance: random.Random, avoid: Iterable[Key]) -> None:
        positives = list(filter(scale.is_similar, pairs))
        families = Families(positives)
        self.pool, self.label, self.chance = texts_of(pairs), scale.low, chance
        self.family = {text: families.of(text) for text in self.pool}
        self.queries = list(dict.fromkeys(pair.a for pair in positives))
        chance.shuffle(self.queries)
        self.taken = {*map(key_of, pairs), *avoid}

    def hard(self, matcher: Matcher, neighbours: int, count: int) -> list[Pair]:
        return list(islice(self._new(self._neighbours(matcher, neighbours)), count))

    def at_random(self, count: int) -> list[Pair]:
        draws = range(DRAWS_PER_NEGATIVE * count)
        offers = ((self.queries[n % len(self.queries)], self.chance.choice(self.pool)) for n in draws)
        return list(islice(self._new(offers), count))

    def _neighbours(self, matcher: Matcher, neighbours: int) -> Iterator[tuple[str, str]]:
        """One neighbour of every query, then a second of every query, and so on. Searches only as far as needed."""
        search = matcher.index(self.pool)
        rest: list[list[tuple[str, str]]] = [[] for _ in range(neighbours)]
        for query in progress_bar(self.queries, "Hard negatives"):
            found = (self.pool[hit.index] for hit in search(query, neighbours + MOST_NEIGHBOURS))
            nearest = list(islice((text for text in found if self.family[text] != self.family[query]), neighbours))
            # The very nearest is the likeliest to be a match that nobody labelled, so it gets no precedence.
            self.chance.shuffle(nearest)
            yield from ((query, text) for text in nearest[:1])
            for turn, text in enumerate(nearest[1:]):
                rest[turn].append((query, text))
        yield from (offer for turn in rest for offer in turn)

    def _new(self, offers: Iterable[tuple[str, str]]) -> Iterator[Pair]:
        for query, text in offers:
            key = key_of(pair := Pair(query, text, self.label))
            if self.family[query] != self.family[text] and key not in self.taken:
                self.taken.add(key)
                yield pair


def negatives(
    pairs: Sequence[Pair], scale: Scale, mix: Mix, matcher: Matcher, chance: random.Random, avoid: Iterable[Key] = ()
) -> Negatives:
    """The hard share is mined, labelled negatives fill the rest, and random ones make up any shortfall.

    Surplus negatives are left out if the labels are 0 and 1. Graded pairs are all kept: each teaches its own grade.
    """
    labelled = [pair for pair in pairs if not scale.is_similar(pair)]
    wanted = round(mix.per_positive * (len(pairs) - len(labelled)))
    miner = Miner(pairs, scale, chance, avoid)
    hard = miner.hard(matcher, mix.neighbours, round(mix.hard_share * wanted))
    if len({pair.label for pair in pairs}) <= 2:
        labelled = chance.sample(labelled, min(len(labelled), wanted - len(hard)))
    return Negatives(labelled, hard, miner.at_random(max(0, wanted - len(hard) - len(labelled))))
