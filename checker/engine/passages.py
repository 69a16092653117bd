"""Chain links into passages, trim their edges, and gather the evidence on each passage as a whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from checker.engine import terms
from checker.engine.blocks import Block
from checker.engine.findings import Span
from checker.engine.index.profiles import cosines
from checker.engine.links import Floats, Links
from checker.engine.prose import Prose, distinct

ROW_STEP = 2  # One sentence without a link does not break a passage.
COLUMN_STEP = 4
CHANCE = 0.12  # How often a word of independent prose lies in a phrase that the other passage has too.
TRIM_EVIDENCE = 9.0  # Log-likelihood that an edge must gain by being cut off.
_PUNCTUATION = re.compile(r"[，,。.．；;：:！!？?”」）)]*")


@dataclass(frozen=True)
class Candidate:
    """A passage that may have been reused. `source_span` is in the block's excerpt."""

    block: Block
    span: Span
    source_span: Span
    links: NDArray[np.intp]


def chain(document: Prose, blocks: list[Block], links: Links, chances: Floats, threshold: float) -> Iterator[Candidate]:
    likely = np.flatnonzero(chances >= threshold)
    for members in np.split(likely, np.flatnonzero(np.diff(links.block[likely])) + 1) if len(likely) else []:
        block = blocks[links.block[members[0]]]
        for group in _groups(links, members, chances):
            rows, columns = links.row[group], links.column[group]
            spans = _extent(document, rows), _extent(block.excerpt, columns)
            yield Candidate(block, *_trim(document, block.excerpt, *spans), group)


def _extent(prose: Prose, sentences: NDArray[np.intp]) -> Span:
    return int(prose.sentences[sentences.min(), 0]), int(prose.sentences[sentences.max(), 1])


def _groups(links: Links, members: NDArray[np.intp], chances: Floats) -> list[NDArray[np.intp]]:
    """Links that are close on both sides form clusters. Clusters that follow each other in the document join up."""
    clusters: list[list[int]] = []
    for link in members.tolist():
        row, column = links.row[link], links.column[link]
        near = [
            cluster
            for cluster in clusters
            if ((row - links.row[cluster] <= ROW_STEP) & (abs(column - links.column[cluster]) <= COLUMN_STEP)).any()
        ]
        clusters = [cluster for cluster in clusters if cluster not in near]
        clusters.append([other for cluster in near for other in cluster] + [link])

    kept: list[int] = []
    for cluster in sorted(clusters, key=lambda cluster: -chances[cluster].sum()):
        explained = set(links.row[kept].tolist())  # By a stronger cluster: the source says the same thing twice.
        kept += [link for link in cluster if links.row[link] not in explained]
    ordered = np.sort(kept)
    return np.split(ordered, np.flatnonzero(np.diff(links.row[ordered]) > ROW_STEP) + 1)


def _trim(document: Prose, excerpt: Prose, span: Span, source_span: Span) -> tuple[Span, Span]:
    ours, theirs = document.words(*span), excerpt.words(*source_span)
    level = terms.WORD if document.han(*span) > 0.5 else terms.PHRASE
    our_terms, their_terms = document.terms[level, ours], excerpt.terms[level, theirs]
    return (
        _trimmed(document, span, ours, among(our_terms, their_terms)),
        _trimmed(excerpt, source_span, theirs, among(their_terms, our_terms)),
    )


def among(found: terms.Terms, others: terms.Terms) -> NDArray[np.bool_]:
    others = np.sort(others)
    return np.asarray(others.take(others.searchsorted(found), mode="clip") == found)


def _trimmed(prose: Prose, span: Span, words: slice, pairs: NDArray[np.bool_]) -> Span:
    """Cut off an end that shares far less wording than the rest: the author's own half of a sentence."""
    shared = pairs.copy()
    shared[1:] |= pairs[:-1]
    inside = np.flatnonzero(shared)
    if len(inside) < 8:
        return span
    rate = min(float(shared[inside[0] : inside[-1] + 1].mean()), 0.97)
    if rate < 0.5:
        return span
    gain = np.where(shared, np.log(CHANCE / rate), np.log((1 - CHANCE) / (1 - rate)))
    head, tail = gain.cumsum(), gain[::-1].cumsum()
    first = words.start + (int(head.argmax()) + 1 if head.max() > TRIM_EVIDENCE else 0)
    stop = words.stop - (int(tail.argmax()) + 1 if tail.max() > TRIM_EVIDENCE else 0)
    if first >= stop:
        return span
    start = int(prose.word_offsets[first]) if first > words.start else span[0]
    end = int(prose.normal.offsets[prose.word_starts[stop] - 1]) + 1 if stop < words.stop else span[1]
    return start, end


def describe(document: Prose, candidate: Candidate, links: Links, evidence: dict[str, Floats]) -> dict[str, float]:
    """The evidence on a passage, apart from the encoder's."""
    excerpt, span, source_span, members = (
        candidate.block.excerpt,
        candidate.span,
        candidate.source_span,
        candidate.links,
    )
    size, source_size = document.size(*span), excerpt.size(*source_span)
    chances, sizes = evidence["chance"][members], evidence["size"][members]
    rows, columns = links.row[members], links.column[members]
    return _wording(document, excerpt, span, source_span) | {
        "size": size,
        "balance": min(size, source_size) / max(size, source_size),
        "chinese": float(document.han(*span) + excerpt.han(*source_span) > 1),
        "foreign": float(abs(document.han(*span) - excerpt.han(*source_span)) > 0.5),
        "order": Indel.normalized_similarity(document.letters(*span), excerpt.letters(*source_span)),
        "gloss": cosines(
            document.gloss(np.array([span], np.int32)), _ONLY, excerpt.gloss(np.array([source_span], np.int32)), _ONLY
        )[0],
        "chance_most": chances.max(),
        "chance_total": float(chances @ sizes),
        "sentences": min(len(set(rows.tolist())), len(set(columns.tolist()))),
        **{f"{name}_mean": float(evidence[name][members] @ sizes / sizes.sum()) for name in AVERAGED},
    }


AVERAGED = ("chance", "encoder", "gloss", "own_word", "lead_far", "lead_subject")


def _wording(document: Prose, excerpt: Prose, span: Span, source_span: Span) -> dict[str, float]:
    ours = distinct(document.terms[:, document.words(*span)].ravel())
    theirs = distinct(excerpt.terms[:, excerpt.words(*source_span)].ravel())
    our_total, their_total, shared = (
        np.bincount(terms.level(found), terms.weigh(found, document.rarities), len(terms.LEVELS))
        for found in (ours, theirs, ours[among(ours, theirs)])
    )
    views = {
        "alike": shared / np.sqrt(our_total * their_total),
        "held": shared / our_total,
        "shared": shared,
    }
    return {f"{name}_{view}": values[level] for view, values in views.items() for level, name in enumerate(_LEVELS)}


_ONLY = np.zeros(1, np.int64)
_LEVELS = ("stem", "word", "phrase")
