"""The candidates that a slower matcher reranks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from models_ml.matchers.base import Hit, Scores, Search, best
from models_ml.matchers.bm25 import Bm25Index
from models_ml.matchers.dual import Encode

RECALLED, RERANKED = 50, 20
RANK_OFFSET = 60  # The usual constant of reciprocal rank fusion.


def merge(*rankings: Sequence[Hit]) -> list[int]:
    """The best 50 places in the pool by reciprocal rank fusion, which needs no common scale of scores."""
    votes: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, hit in enumerate(ranking, 1):
            votes[hit.index] += 1 / (RANK_OFFSET + rank)
    return sorted(votes, key=lambda index: -votes[index])[:RECALLED]


@dataclass(frozen=True)
class Shortlist:
    """The query, repeated, against its 20 best candidates."""

    queries: list[str]
    texts: list[str]
    bm25: Scores
    cosines: Scores


def reranking(pool: Sequence[str], encode: Encode, rescore: Callable[[Shortlist], Scores]) -> Search:
    """Recall 50 with BM25 and the encoder, and rescore the best 20. The other 30 follow them with a score of 0."""
    words, vectors = Bm25Index(pool), encode(pool)

    def search(query: str, k: int) -> list[Hit]:
        lexical, cosines = words.scores(query), (vectors @ encode([query])[0]).astype(float)
        recalled = merge(best(cosines, RECALLED), [hit for hit in best(lexical, RECALLED) if hit.score > 0])
        top = recalled[:RERANKED]
        scores = rescore(Shortlist([query] * len(top), [pool[index] for index in top], lexical[top], cosines[top]))
        reranked = [Hit(top[hit.index], hit.score) for hit in best(scores, len(top))]
        return [*reranked, *(Hit(index, 0.0) for index in recalled[RERANKED:])][:k]

    return search
