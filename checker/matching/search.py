"""The passages of a library that best match a query."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal

from django.contrib.auth.models import User
from django.core.cache.backends.locmem import LocMemCache
from django.shortcuts import get_object_or_404

from checker.corpus.sources import source_texts
from checker.matching.served import Lineup, StageFailed, in_time
from checker.matching.similarity import require_text
from checker.models import Change, Source
from checker.permissions import readable_libraries
from files.errors import gettext_noop

if TYPE_CHECKING:
    from checker.matching.ranking import Candidate
    from checker.matching.vectors import Place

Stage = Literal["bm25", "encoder", "cross-encoder", "fusion"]

MOST_CHARACTERS = 2_000
MOST_RESULTS = 20

# By stage: what to say when it failed, and when it timed out.
FALLBACKS: dict[Stage, tuple[str, str]] = {
    "encoder": (
        gettext_noop("The encoder failed, so these results are ranked by their words alone."),
        gettext_noop("The encoder timed out, so these results are ranked by their words alone."),
    ),
    "cross-encoder": (
        gettext_noop("The cross-encoder failed, so these results are in the encoder's order."),
        gettext_noop("The cross-encoder timed out, so these results are in the encoder's order."),
    ),
    "fusion": (
        gettext_noop("The fusion failed, so these results are in the order of the stage before it."),
        gettext_noop("The fusion timed out, so these results are in the order of the stage before it."),
    ),
}
INCOMPLETE = gettext_noop(
    "The encoder is still reading this library. Until it has finished, a passage in quite other words may be missed."
)
TOO_LARGE = gettext_noop(
    "This library is too large for the encoder to read whole, so candidates came from words and their dictionary "
    "senses."
)

# Holds places and scores under a hash of the query: no text.
_cache = LocMemCache("matching", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 5000}})


@dataclass
class Ranked:
    candidates: list[Candidate] = field(default_factory=list)
    stage: Stage = "bm25"
    failed: Stage | None = None
    notices: list[str] = field(default_factory=list)

    def fall_back(self, stage: Stage, failure: StageFailed) -> None:
        self.failed = stage
        self.notices.append(FALLBACKS[stage][failure.timed_out])


@dataclass(frozen=True)
class Found:
    """A stage that did not run has no score. `probability` is the fusion's, that it means the same as the query."""

    source: int
    title: str
    author: str
    year: int | None
    start: int
    end: int
    text: str
    bm25: float
    cosine: float | None
    cross_encoder: float | None
    probability: float | None


@dataclass(frozen=True)
class Reply:
    results: list[Found]
    stage: Stage
    """The stage whose order the results are in."""
    failed: Stage | None
    cached: bool
    notices: list[str]
    """Messages to translate."""


def search_library(*, user: User, library: int, query: str, k: int = 10) -> Reply:
    """404 unless the user may read the library. That is settled before the cache is asked."""
    get_object_or_404(readable_libraries(user), pk=library)
    require_text(query, MOST_CHARACTERS)
    query, lineup = query.strip().encode(errors="replace").decode(), Lineup.current()
    corpus = Change.objects.order_by("pk").values_list("mark", flat=True).last()
    key = hashlib.sha256(ascii((library, query, corpus, lineup)).encode()).hexdigest()
    ranked: Ranked | None = _cache.get(key)
    cached = ranked is not None
    if ranked is None:
        ranked = _rank(library, query, lineup)
        if not ranked.failed and INCOMPLETE not in ranked.notices:
            _cache.set(key, ranked)
    results = _described(library, ranked.candidates[: min(k, MOST_RESULTS)])
    return Reply(results, ranked.stage, ranked.failed, cached, ranked.notices)


def _rank(library: int, query: str, lineup: Lineup) -> Ranked:
    from checker.matching.ranking import Ranking
    from checker.matching.recall import from_index

    ranked = Ranked()
    by_words, by_senses = from_index(library, query)
    try:
        by_encoder = _from_vectors(library, query, lineup, ranked.notices)
    except StageFailed as failure:
        by_encoder = []
        ranked.fall_back("encoder", failure)
    ranking = Ranking(lineup, query, _passages(library, [*by_words, *by_senses, *by_encoder]))
    ranked.candidates = ranking.recalled(by_words, by_senses, by_encoder)
    stages = {"encoder": ranking.by_encoder, "cross-encoder": ranking.by_reranker, "fusion": ranking.by_fusion}
    for stage in FALLBACKS:
        if ranked.failed or not ranked.candidates or (stage == "cross-encoder" and not lineup.reranker_copy):
            continue
        try:
            ranked.candidates, ranked.stage = in_time(partial(stages[stage], ranked.candidates)), stage
        except StageFailed as failure:
            ranked.fall_back(stage, failure)
    return ranked


def _from_vectors(library: int, query: str, lineup: Lineup, notices: list[str]) -> list[Place]:
    from checker.engine.normalise import tidy
    from checker.matching.vectors import is_too_large, library_vectors
    from models_ml.matchers.recall import RECALLED

    if is_too_large(library):
        notices.append(TOO_LARGE)
        return []
    fingerprint, [vector] = in_time(lambda: (lineup.encoder().fingerprint, lineup.encoder().encode([tidy(query)])))
    vectors, complete = library_vectors(library, fingerprint, len(vector))
    if not complete:
        notices.append(INCOMPLETE)
    return vectors.nearest(vector, RECALLED)


def _passages(library: int, places: Collection[Place]) -> dict[Place, str]:
    """From the database, so that a source that has been deleted or moved is not quoted."""
    sources = Source.objects.filter(library=library, pk__in={source for source, _, _ in places})
    texts = source_texts(sources.values_list("pk", flat=True))
    return {(source, start, end): texts[source][start:end] for source, start, end in places if source in texts}


def _described(library: int, candidates: list[Candidate]) -> list[Found]:
    passages = _passages(library, [candidate.place for candidate in candidates])
    sources = Source.objects.in_bulk([source for source, _, _ in passages])
    results = []
    for each in candidates:
        if source := sources.get(each.place[0]):
            figures = (each.cosine, each.cross_encoder, each.probability)
            scores = (None if figure is None else round(figure, 4) for figure in figures)
            about = source.pk, source.title, source.author, source.year
            results.append(Found(*about, *each.place[1:], passages[each.place], round(each.bm25, 4), *scores))
    return results
