"""A text prepared for comparison: its letters, sentences and weighted terms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from checker.engine import terms
from checker.engine.findings import Span
from checker.engine.index import Lexicon
from checker.engine.index.letters import pack
from checker.engine.index.profiles import Vectors
from checker.engine.normalise import FIRST_HAN, HAN_WEIGHT, normalise
from checker.engine.sentences import split


@dataclass(frozen=True)
class Vocabulary:
    """What is known of words in general. It owes nothing to a site's corpus."""

    rarities: terms.Rarities
    lexicon: Lexicon


class Prose:
    """A document, or an excerpt that begins at `offset` in a source. All its own offsets are into `text`."""

    def __init__(self, text: str, vocabulary: Vocabulary, offset: int = 0) -> None:
        self.text = text
        self.offset = offset
        self.normal = normalise(text)
        self.word_starts = np.flatnonzero(self.normal.word_starts)
        self.word_offsets = self.normal.offsets[self.word_starts]
        self.terms = terms.extract(self.normal)
        self.vocabulary = vocabulary
        self.rarities = vocabulary.rarities
        self.han_before = np.concatenate([[0], np.cumsum(self.normal.codes >= FIRST_HAN)])

    @cached_property
    def sentences(self) -> NDArray[np.int32]:
        return split(self.text, self.normal)

    @cached_property
    def cuts(self) -> NDArray[np.intp]:
        """The first word of each sentence, and then the number of words."""
        return np.append(self.word_offsets.searchsorted(self.sentences[:, 0]), len(self.word_offsets))

    @cached_property
    def sentence_letters(self) -> NDArray[np.intp]:
        return self.normal.offsets.searchsorted(self.sentences)

    @cached_property
    def sentence_sizes(self) -> NDArray[np.intp]:
        first, last = self.sentence_letters.T
        return np.asarray(last - first + (HAN_WEIGHT - 1) * (self.han_before[last] - self.han_before[first]))

    @cached_property
    def sentence_han(self) -> NDArray[np.float64]:
        """How much of each sentence is Chinese, from 0 to 1."""
        first, last = self.sentence_letters.T
        return np.asarray(
            HAN_WEIGHT * (self.han_before[last] - self.han_before[first]) / np.maximum(self.sentence_sizes, 1)
        )

    @cached_property
    def glosses(self) -> Vectors:
        """Each sentence's dictionary meaning."""
        first, last = self.sentence_letters.T.copy()
        return self.vocabulary.lexicon.meaning(pack(self.normal), first, last)

    def extent(self, first: int, stop: int) -> Span:
        """From the start of one sentence to the end of the one before `stop`."""
        return int(self.sentences[first, 0]), int(self.sentences[stop - 1, 1])

    def sentence(self, number: int) -> str:
        start, end = self.sentences[number].tolist()
        return self.text[start:end]

    def letters(self, start: int, end: int) -> str:
        first, last = self.normal.letters(start, end)
        return self.normal.text[first:last]

    def words(self, start: int, end: int) -> slice:
        return slice(*self.word_offsets.searchsorted(np.array([start, end], np.int32)).tolist())

    def size(self, start: int, end: int) -> int:
        """The length of a stretch in Latin letters or their worth in Han characters."""
        first, last = self.normal.letters(start, end)
        return last - first + (HAN_WEIGHT - 1) * int(self.han_before[last] - self.han_before[first])

    def han(self, start: int, end: int) -> float:
        first, last = self.normal.letters(start, end)
        return HAN_WEIGHT * int(self.han_before[last] - self.han_before[first]) / max(self.size(start, end), 1)

    def rarity(self, start: int, end: int) -> float:
        """The mean rarity of a stretch's words and phrases."""
        words = self.words(start, end)
        reach = 3 if self.han(start, end) > 0.5 else 1  # The last phrases run on past its end.
        found = self.terms[terms.WORD :, words.start : max(words.stop - reach, words.start + 1)]
        return float(terms.weigh(found, self.rarities).mean())
