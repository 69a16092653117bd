"""The encoder's vectors of a library's sentences. A worker makes them once the library has been searched."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Sum
from numpy.typing import NDArray

from checker.corpus.sources import changing_corpus, source_texts
from checker.engine.normalise import tidy
from checker.engine.sentences import split
from checker.jobs.lease import Lease
from checker.jobs.queue import enqueue
from checker.models import Job, SentenceVectors, Source
from files.errors import UserError
from models_ml.distances import Vectors
from models_ml.encoders.quantising import quantise_rows
from models_ml.matchers.base import best

# About 100,000 sentences: a few minutes of a worker's time, and 40 MB.
MOST_CHARACTERS = 5_000_000
STEP_SENTENCES = 192

Place = tuple[int, int, int]
"""A source, and the start and end of a passage in it."""


@dataclass(frozen=True)
class LibraryVectors:
    places: NDArray[np.int64]
    vectors: NDArray[np.int8]
    lengths: Vectors

    def nearest(self, query: Vectors, count: int) -> list[Place]:
        cosines = np.einsum("ij,j->i", self.vectors, query) / self.lengths
        return [tuple(self.places[hit.index].tolist()) for hit in best(cosines, count)]


def is_too_large(library: int) -> bool:
    return (_sources(library).aggregate(size=Sum("characters"))["size"] or 0) > MOST_CHARACTERS


def library_vectors(library: int, fingerprint: str, dimension: int) -> tuple[LibraryVectors, bool]:
    """What has been made so far, and whether that is all. If not, a worker is asked for the rest."""
    made = _rows(library, fingerprint).aggregate(parts=Count("pk"), newest=Max("pk"), sources=Count("pk", Q(last=True)))
    complete = made["sources"] == _sources(library).count()
    if not complete and not Job.objects.filter(kind="vectors", subject=library).exists():
        enqueue("vectors", [library], lane="vectors")
    return _load(library, fingerprint, dimension, (made["parts"], made["newest"])), complete


@lru_cache(maxsize=4)
def _load(library: int, fingerprint: str, dimension: int, _version: object) -> LibraryVectors:
    rows = list(_rows(library, fingerprint).order_by("source", "part").values_list("source", "spans", "vectors"))
    spans = np.frombuffer(b"".join(row[1] for row in rows), "<i4").reshape(-1, 2)
    vectors = np.frombuffer(b"".join(row[2] for row in rows), np.int8).reshape(-1, dimension)
    sources = np.repeat(np.array([row[0] for row in rows], np.int64), [len(row[2]) // dimension for row in rows])
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float32))
    return LibraryVectors(np.column_stack([sources, spans]), vectors, np.maximum(lengths, 1))


def make_vectors(lease: Lease) -> bool:
    """Under a second's worth, so that checks get their turns."""
    from checker import workbench

    encoder = workbench.current().encoder
    parts = [] if is_too_large(lease.subject) else _next_parts(lease.subject, encoder.fingerprint)
    vectors = quantise_rows(encoder.encode([sentence for _, sentences in parts for sentence in sentences]))[0]
    for row, sentences in parts:
        row.vectors, vectors = vectors[: len(sentences)].tobytes(), vectors[len(sentences) :]
    with changing_corpus(), lease.commit():
        present = set(Source.objects.filter(pk__in=[row.source_id for row, _ in parts]).values_list("pk", flat=True))
        SentenceVectors.objects.bulk_create(row for row, _ in parts if row.source_id in present)
        if not parts:
            _rows(lease.subject).exclude(fingerprint=encoder.fingerprint).delete()
    return bool(parts)


def fail_vectors(library: int, error: UserError) -> None:
    """Searches say that the vectors are incomplete, and the next one asks for them again."""


def _next_parts(library: int, fingerprint: str) -> list[tuple[SentenceVectors, list[str]]]:
    made = SentenceVectors.objects.filter(fingerprint=fingerprint)
    missing = _sources(library).exclude(Exists(made.filter(source=OuterRef("pk"), last=True))).order_by("pk")
    parts, sentences = [], 0
    for source in missing.values_list("pk", flat=True)[:STEP_SENTENCES]:
        text, part = source_texts([source]).get(source, ""), made.filter(source=source).count()
        rest = split(text)[part * STEP_SENTENCES :]
        spans = rest[:STEP_SENTENCES].astype("<i4")
        row = SentenceVectors(source_id=source, fingerprint=fingerprint, part=part, spans=spans.tobytes())
        row.last = len(rest) == len(spans)
        parts.append((row, [tidy(text[start:end]) for start, end in spans.tolist()]))
        if (sentences := sentences + len(spans)) >= STEP_SENTENCES:
            break
    return parts


def _sources(library: int) -> QuerySet[Source]:
    return Source.objects.filter(library=library, state=Source.State.READY)


def _rows(library: int, fingerprint: str | None = None) -> QuerySet[SentenceVectors]:
    rows = SentenceVectors.objects.filter(source__library=library)
    return rows.filter(fingerprint=fingerprint) if fingerprint else rows
