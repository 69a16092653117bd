"""The stages that put a search's candidates in order. They make no query, so each can run under a time limit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from checker.engine.normalise import tidy
from checker.matching.served import Lineup
from checker.matching.vectors import Place
from models_ml.matchers.base import Hit, best
from models_ml.matchers.bm25 import Bm25Index
from models_ml.matchers.evidence import evidence
from models_ml.matchers.recall import RECALLED, RERANKED, merge


@dataclass(frozen=True)
class Candidate:
    """A passage, with the score of each stage that it has been through."""

    place: Place
    bm25: float
    cosine: float | None = None
    cross_encoder: float | None = None
    probability: float | None = None


class Ranking:
    def __init__(self, lineup: Lineup, query: str, passages: dict[Place, str]) -> None:
        self.lineup, self.query = lineup, tidy(query)
        self.texts = {place: tidy(text) for place, text in passages.items()}

    def recalled(self, *rankings: Sequence[Place]) -> list[Candidate]:
        """The best 50 by BM25 and the other rankings together. Of overlapping passages, the better stays."""
        places = list(self.texts)
        scores = Bm25Index(list(self.texts.values())).scores(self.query)
        numbers = {place: number for number, place in enumerate(places)}
        others = ([Hit(numbers[place], 0) for place in ranking if place in numbers] for ranking in rankings)
        kept: list[Candidate] = []
        for number in merge([hit for hit in best(scores, RECALLED) if hit.score > 0], *others):
            if not any(_overlap(places[number], other.place) for other in kept):
                kept.append(Candidate(places[number], float(scores[number])))
        return kept

    def by_encoder(self, candidates: list[Candidate]) -> list[Candidate]:
        """The 20 that the encoder and the recall together put first, in the encoder's order."""
        vectors = self.lineup.encoder().encode([self.query, *self._texts(candidates)])
        cosines = np.clip(vectors[1:] @ vectors[0], -1, 1)
        chosen = merge(best(cosines, RECALLED), [Hit(number, 0) for number in range(len(candidates))])[:RERANKED]
        return [replace(candidates[n], cosine=float(cosines[n])) for n in sorted(chosen, key=lambda n: -cosines[n])]

    def by_reranker(self, candidates: list[Candidate]) -> list[Candidate]:
        reranker = self.lineup.reranker()
        assert reranker is not None
        scores = reranker.score([self.query] * len(candidates), self._texts(candidates))
        return [replace(candidates[hit.index], cross_encoder=hit.score) for hit in best(scores, len(scores))]

    def by_fusion(self, candidates: list[Candidate]) -> list[Candidate]:
        columns = evidence(
            [self.query] * len(candidates),
            self._texts(candidates),
            bm25=np.array([each.bm25 for each in candidates]),
            cosines=np.array([each.cosine for each in candidates]),
            judged=np.array([each.cross_encoder for each in candidates]) if self.lineup.reranker_copy else None,
        )
        scores = self.lineup.fusion().probability(columns)
        return [replace(candidates[hit.index], probability=hit.score) for hit in best(scores, len(scores))]

    def _texts(self, candidates: list[Candidate]) -> list[str]:
        return [self.texts[candidate.place] for candidate in candidates]


def _overlap(a: Place, b: Place) -> bool:
    return a[0] == b[0] and a[1] < b[2] and b[1] < a[2]
