"""Which terms a block's two sides share, sentence by sentence, and the rectangles of sentences that share the most.

A rewording splits, merges and reorders sentences, so single sentences match poorly where whole passages match well.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from checker.engine import terms
from checker.engine.blocks import Block
from checker.engine.index.kernels import Array, kernel, table_size
from checker.engine.prose import Prose

Floats = NDArray[np.float32]

# The three levels of terms, the dictionary's meanings, and two subsets of the words.
CHANNELS = ("stem", "word", "phrase", "gloss", "rare", "number")
_STEM, _WORD, _PHRASE, _GLOSS, _RARE, _NUMBER = range(len(CHANNELS))
_WORTH = np.array([2, 1, 0, 2, 0, 0], np.float32)  # Of each channel in the search for rectangles.
RARE = 8.0
LONGEST = 12  # Sentences on each side of a rectangle. Longer passages are found in pieces and joined.
_SUBJECT = 0.5  # How much of the likeness of the block's typical pair of sentences is discounted.
_SMALL = 120.0  # Added to a rectangle's size, so that two short sentences need more than one shared word.


class Rectangle(NamedTuple):
    """Sentences `top:bottom` of the document's side and `left:right` of the source's, counted within the block."""

    top: int
    bottom: int
    left: int
    right: int


@dataclass(frozen=True)
class Side:
    """Consecutive sentences of one text."""

    prose: Prose
    first: int
    counts: Floats  # (sentence, shared term)
    totals: Floats  # (sentence, channel): the weight of all its terms, shared or not.
    channels: Array  # (shared term,)
    weights: Floats  # (shared term,)

    @property
    def sizes(self) -> NDArray[np.intp]:
        return self.prose.sentence_sizes[self.first : self.first + len(self.counts)]


class Grid:
    def __init__(self, document: Prose, block: Block) -> None:
        self.block = block
        ours, theirs = (
            _entries(document, block.first, block.stop),
            _entries(block.excerpt, 0, len(block.excerpt.sentences)),
        )
        our_counts, their_counts, self.channels, self.weights = _share(
            *ours[:3], *theirs[:3], len(ours[3]), len(theirs[3])
        )
        self.ours = Side(document, block.first, our_counts, ours[3], self.channels, self.weights)
        self.theirs = Side(block.excerpt, 0, their_counts, theirs[3], self.channels, self.weights)

    def rectangles(self, floor: float) -> list[tuple[Rectangle, float]]:
        """The best rectangles that have no sentence of the document in common, with their scores."""
        # A term that recurs names the subject. One that occurs once ties two sentences together.
        weights = self.weights * _WORTH[self.channels] / np.sqrt(self.ours.counts.sum(axis=0))
        ours, theirs = np.minimum(self.ours.counts, 1), np.minimum(self.theirs.counts, 1)
        our_sizes, their_sizes = self.ours.sizes.astype(np.float32), self.theirs.sizes.astype(np.float32)
        usual = np.sort(((ours * weights) @ theirs.T / our_sizes[:, None] / their_sizes).ravel())
        chance = _SUBJECT * float(usual[(len(usual) - 1) // 2]) * min(1, (len(usual) - 1) / 16)
        scores, self._columns = _search(ours, theirs, weights, our_sizes, their_sizes, chance)
        found = []
        tops, heights = np.indices(scores.shape)
        while scores.max() >= floor:
            top, height = divmod(int(scores.argmax()), LONGEST)
            found.append((self.best_for(top, top + height + 1), float(scores[top, height])))
            scores[(tops <= top + height) & (tops + heights >= top)] = 0
        return found

    def best_for(self, top: int, bottom: int) -> Rectangle:
        """After `rectangles`: the best rectangle on these rows."""
        spans = [self._columns[row, min(bottom - row, LONGEST) - 1] for row in range(top, bottom, LONGEST)]
        return Rectangle(top, bottom, int(min(left for left, _ in spans)), int(max(right for _, right in spans)))


def _entries(prose: Prose, first: int, stop: int) -> tuple[Array, Array, Array, Floats]:
    """Every term in these sentences, as its key, its sentence and the root of its weight; and the totals."""
    words = slice(prose.cuts[first], prose.cuts[stop])
    found, glosses = prose.terms[:, words], prose.glosses
    return _list_entries(
        np.ascontiguousarray(found),
        terms.weigh(found, prose.rarities),
        prose.normal.codes[prose.word_starts[words]],
        prose.cuts[first : stop + 1] - words.start,
        glosses.starts[first : stop + 1],
        glosses.keys,
        glosses.weights,
        prose.sentence_sizes[first:stop],
    )


@kernel
def _list_entries(
    found: Array,
    rarities: Array,
    initials: Array,
    cuts: Array,
    starts: Array,
    glosses: Array,
    shares: Array,
    sizes: Array,
) -> tuple[Array, Array, Array, Floats]:
    most = 5 * len(initials) + starts[-1] - starts[0]
    keys, sentences, roots = np.empty(most, np.int64), np.empty(most, np.int32), np.empty(most, np.float32)
    count = 0
    for sentence in range(len(sizes)):
        begun = count
        for word in range(cuts[sentence], cuts[sentence + 1]):
            for channel in (_STEM, _WORD, _PHRASE, _RARE, _NUMBER):
                level = channel if channel <= _PHRASE else _WORD
                is_number = initials[word] <= 57
                if channel <= _PHRASE or (is_number if channel == _NUMBER else rarities[level, word] >= RARE):
                    keys[count] = np.int64(found[level, word]) << 3 | channel
                    roots[count] = np.sqrt(rarities[level, word])
                    count += 1
        for item in range(starts[sentence], starts[sentence + 1]):
            keys[count], roots[count] = np.int64(glosses[item]) << 3 | _GLOSS, shares[item] * np.sqrt(sizes[sentence])
            count += 1
        sentences[begun:count] = sentence
    totals = np.zeros((len(sizes), _NUMBER + 1), np.float32)
    for entry in range(count):
        totals[sentences[entry], keys[entry] & 7] += roots[entry] * roots[entry]
    return keys[:count], sentences[:count], roots[:count], totals


@kernel
def _slot(table: Array, key: int) -> int:
    slot = (key >> 3 ^ key) & (len(table) - 1)
    while table[slot] >= 0 and table[slot] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def _share(
    our_keys: Array,
    rows: Array,
    our_roots: Array,
    their_keys: Array,
    columns: Array,
    their_roots: Array,
    height: int,
    width: int,
) -> tuple[Floats, Floats, Array, Floats]:
    """Each side's counts of the terms that both have, and those terms' channels and weights."""
    table = np.full(table_size(len(our_keys)), -1, np.int64)
    our_slots, their_slots = np.empty(len(our_keys), np.int32), np.empty(len(their_keys), np.int32)
    for entry in range(len(our_keys)):
        our_slots[entry] = _slot(table, our_keys[entry])
        table[our_slots[entry]] = our_keys[entry]
    numbers, shared = np.full(len(table), -1, np.int32), 0
    for entry in range(len(their_keys)):
        slot = their_slots[entry] = _slot(table, their_keys[entry])
        if table[slot] >= 0 and numbers[slot] < 0:
            numbers[slot] = shared
            shared += 1
    channels = np.zeros(shared, np.int64)
    ours, our_most = _count(our_keys, numbers[our_slots], rows, our_roots, height, channels)
    theirs, their_most = _count(their_keys, numbers[their_slots], columns, their_roots, width, channels)
    return ours, theirs, channels, our_most * their_most


@kernel
def _count(
    keys: Array, numbers: Array, sentences: Array, roots: Array, height: int, channels: Array
) -> tuple[Floats, Floats]:
    counts, most = np.zeros((height, len(channels)), np.float32), np.zeros(len(channels), np.float32)
    for entry in range(len(keys)):
        term = numbers[entry]
        if term >= 0:
            counts[sentences[entry], term] += 1
            most[term], channels[term] = max(most[term], roots[entry]), keys[entry] & 7
    return counts, most


@kernel
def _search(
    ours: Floats, theirs: Floats, weights: Floats, our_sizes: Floats, their_sizes: Floats, chance: float
) -> tuple[Floats, Array]:
    """For each top row and height, the best score and its columns.

    The score is the shared weight beyond chance, over the root of the size, and less for sides of unequal length.
    Each use of a term pairs with one use on the other side. `steps[column, reach]` holds the change in what a column
    adds as the rectangle's left edge moves `reach` columns before it.
    """
    height, width = len(ours), len(theirs)
    row_starts, row_terms = _lists(ours * weights)
    term_starts, term_columns = _lists(theirs.T)
    scores, best = np.zeros((height, LONGEST), np.float32), np.zeros((height, LONGEST, 2), np.int64)
    for top in range(height):
        uses, steps, size = np.zeros(len(weights), np.int32), np.zeros((width, LONGEST + 1), np.float32), 0.0
        for row in range(top, min(top + LONGEST, height)):
            size += our_sizes[row]
            for term in row_terms[row_starts[row] : row_starts[row + 1]]:
                low, used = term_starts[term], uses[term]
                uses[term] += 1
                for at in range(low + used, term_starts[term + 1]):
                    column = term_columns[at]
                    near = column - term_columns[at - used]
                    far = column - term_columns[at - used - 1] if at - used > low else LONGEST
                    steps[column, min(near, LONGEST)] += weights[term]
                    steps[column, min(far, LONGEST)] -= weights[term]
            scores[top, row - top], left, right = _best_columns(steps, their_sizes, size, chance)
            best[top, row - top, 0], best[top, row - top, 1] = left, right
    return scores, best


@kernel
def _best_columns(steps: Floats, sizes: Floats, height: float, chance: float) -> tuple[float, int, int]:
    shared = np.zeros(len(sizes), np.float32)  # By left edge, up to the current right one.
    best, best_left, best_right = 0.0, 0, 1
    for column in range(len(sizes)):
        adds, width = 0.0, 0.0
        for left in range(column, max(column - LONGEST, -1), -1):
            adds += steps[column, column - left]
            shared[left] += adds
            width += sizes[left]
            excess, both = shared[left] - chance * height * width, height + width
            square, divisor = excess * abs(excess) * 4 * height * width, both * both * (both + _SMALL)
            if square > best * divisor:
                best, best_left, best_right = square / divisor, left, column + 1
    return np.sqrt(best), best_left, best_right


@kernel
def _lists(table: Floats) -> tuple[Array, Array]:
    """The places in each row that are not zero."""
    starts, places = np.zeros(len(table) + 1, np.int64), np.empty(table.size + 1, np.int32)
    count = 0
    for row in range(len(table)):
        for place in range(table.shape[1]):
            places[count] = place
            count += table[row, place] != 0
        starts[row + 1] = count
    return starts, places
