"""A few million characters of sources with their search structures, in one file that never changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from checker.engine.findings import Scope
from checker.engine.index.kernels import Array, ranges, sort_pairs, starts_of
from checker.engine.index.letters import Prepared, describe
from checker.engine.index.lexicon import Lexicon
from checker.engine.index.profiles import Vectors
from checker.engine.index.runs import fingerprints
from checker.engine.normalise import normalise

MOST_SENTENCES = 1 << 16  # So that a posting takes two bytes.
MOST_CHARACTERS = 4_000_000  # So that rewriting a segment takes a fraction of a second.
_LENGTH_FLOOR = 100  # In terms. Keeps very short sentences from winning on one shared term.
GREATEST_SCALE = _LENGTH_FLOOR**-0.5


@dataclass(frozen=True)
class Member:
    """A source on its way into a segment."""

    source: int
    library: int
    text: Prepared

    @property
    def load(self) -> float:
        """The share of a segment that it fills."""
        return _load(len(self.text.spans), len(self.text.points))


@dataclass(frozen=True, eq=False)
class Segment:
    """Arrays named `*_starts` have one item more than the things they bound."""

    # By source
    sources: Array
    libraries: Array
    text_starts: Array
    sentence_starts: Array
    # The original text: 16 bits of each code point, and apart from them the few that need more
    text: Array
    astral_places: Array
    astral_points: Array
    # By sentence
    letters: Array
    letter_starts: Array
    spans: Array
    chinese: Array
    digests: Array  # Row 0 is for the sentence alone, row 1 for the sentence with the next.
    scales: Array  # Likewise. Corrects a score for length; 0 where the source has no next sentence.
    # The sentences that hold each term
    term_keys: Array
    term_starts: Array
    postings: Array
    # The letter at which each fingerprint lies
    print_keys: Array
    print_places: Array

    @property
    def load(self) -> float:
        return _load(len(self.spans), len(self.text))

    def visible(self, scope: Scope) -> Array:
        """Whether each source is in scope."""
        visible = ~np.isin(self.sources, list(scope.excluded))
        return visible if scope.libraries is None else visible & np.isin(self.libraries, list(scope.libraries))

    def owners(self, sentences: Array) -> Array:
        """The place among `sources` of each sentence's source."""
        return self.sentence_starts.searchsorted(sentences, "right") - 1

    def read(self, places: Array) -> str:
        return self._points(places).tobytes().decode("utf-32-le", "surrogatepass")

    def offsets(self, letters: Array) -> Array:
        """Where these letters lie in their sources' texts, found by normalising their sentences again."""
        sentences, which = np.unique(self.letter_starts.searchsorted(letters, "right") - 1, return_inverse=True)
        starts, ends = self.spans[sentences].T
        origins = self.text_starts[self.owners(sentences)]
        offsets = normalise(self.read(ranges(origins + starts, origins + ends))).offsets
        firsts = self.letter_starts[sentences]
        shifts = starts_of(self.letter_starts[sentences + 1] - firsts)[:-1] - firsts
        return offsets[letters + shifts[which]] + (starts - starts_of(ends - starts)[:-1])[which]

    def members(self) -> Iterator[Member]:
        points = self._points(np.arange(len(self.text)))
        for at, (source, library) in enumerate(zip(self.sources.tolist(), self.libraries.tolist(), strict=True)):
            first, last = self.sentence_starts[at : at + 2]
            cuts = self.letter_starts[first : last + 1]
            own = points[self.text_starts[at] : self.text_starts[at + 1]]
            yield Member(
                source, library, Prepared(own, self.letters[cuts[0] : cuts[-1]], cuts - cuts[0], self.spans[first:last])
            )

    def _points(self, places: Array) -> Array:
        points = self.text[places].astype(np.uint32)
        marked = np.flatnonzero(points == 0xFFFF)
        points[marked] = self.astral_points[self.astral_places.searchsorted(places[marked])]
        return points


def _load(sentences: int, characters: int) -> float:
    return max(sentences / MOST_SENTENCES, characters / MOST_CHARACTERS, 1e-6)


def language_keys(terms: Vectors, chinese: Array) -> Array:
    """The terms' keys in the index, where Chinese and other sentences are kept apart by the lowest bit."""
    return (terms.keys & np.uint32(0xFFFFFFFE)) | np.repeat(chinese, np.diff(terms.starts))


def build_segment(members: Sequence[Member], lexicon: Lexicon) -> Segment:
    texts = [member.text for member in members]
    points = np.concatenate([text.points for text in texts])
    astral_places = np.flatnonzero(points >= 0xFFFF)
    letters = np.concatenate([text.letters for text in texts])
    bounds = starts_of([len(text.letters) for text in texts])
    cuts = np.concatenate([*(text.cuts[:-1] + low for text, low in zip(texts, bounds, strict=False)), bounds[-1:]])
    sentence_starts = starts_of([len(text.spans) for text in texts])

    digests, chinese = describe(letters, cuts[:-1], cuts[1:])
    terms = lexicon.wording(letters, cuts[:-1], cuts[1:])
    sizes = np.diff(terms.starts)
    keys, postings = sort_pairs(language_keys(terms, chinese), np.arange(len(sizes), dtype=np.uint32).repeat(sizes))
    term_starts = np.flatnonzero(np.concatenate([np.ones_like(keys[:1], np.bool_), keys[1:] != keys[:-1], [True]]))
    has_next = ~np.isin(np.arange(1, len(sizes) + 1), sentence_starts)
    scales = np.stack(
        [(sizes + _LENGTH_FLOOR) ** -0.5, has_next * (sizes + np.roll(sizes, -1) + _LENGTH_FLOOR) ** -0.5]
    )
    print_keys, print_places = sort_pairs(*fingerprints(letters, bounds))
    return Segment(
        sources=np.array([member.source for member in members], np.int64),
        libraries=np.array([member.library for member in members], np.int64),
        text_starts=starts_of([len(text.points) for text in texts]),
        sentence_starts=sentence_starts,
        text=np.minimum(points, 0xFFFF).astype(np.uint16),
        astral_places=astral_places,
        astral_points=points[astral_places],
        letters=letters,
        letter_starts=cuts,
        spans=np.concatenate([text.spans for text in texts]),
        chinese=chinese,
        digests=np.stack([digests, has_next * (digests * np.uint64(3) + np.roll(digests, -1))]),
        scales=scales.astype(np.float32),
        term_keys=keys[term_starts[:-1]],
        term_starts=term_starts.astype(np.uint32),
        postings=postings.astype(np.uint16) if len(sizes) <= MOST_SENTENCES else postings,
        print_keys=print_keys,
        print_places=print_places,
    )
