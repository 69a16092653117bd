"""Sparse vectors of pieces of text: of the wording itself, or of what a dictionary says for each word."""

from typing import Any, NamedTuple

import numpy as np

from checker.engine.index.kernels import Array, extend, inline, kernel, key_of, signed, table_size
from checker.engine.index.letters import HAN, LETTER, WORD_START

RAREST = 8.0  # The weight of a term that no word list has.
NUMBER_WEIGHT = 1.5  # For each digit: long numbers are rare, short ones are not.
LONGEST_WORD = 4  # Han characters
MOST_TERMS = 8  # For one word
BIGRAM_SLOTS = 1 << 20
_NINE = ord("9")


class Vectors(NamedTuple):
    """Row `n` has the terms `keys[starts[n]:starts[n + 1]]`, each once, with their weights."""

    starts: Array
    keys: Array
    weights: Array


class Words(NamedTuple):
    """The known words, and how rare Han characters are in general text."""

    slots: Array  # An open-addressed table of (word's key, row counted from 1).
    bigram_rarity: Array  # In sixteenths, by key, for the pairs that occur inside words.
    ending_rarity: Array  # By letter. For other pairs these two add up.
    opening_rarity: Array


@inline
def word_key(letters: Array, low: int, high: int) -> Any:
    state = np.uint64(0)
    for at in range(low, high):
        state = extend(state, letters[at] & LETTER)
    return key_of(state)


@kernel
def word_keys(letters: Array, lows: Array, highs: Array) -> Array:
    keys = np.empty(len(lows), np.uint32)
    for row in range(len(lows)):
        keys[row] = word_key(letters, lows[row], highs[row])
    return keys


@kernel
def word_table(keys: Array) -> Array:
    slots = np.zeros((table_size(len(keys) // 2), 2), np.uint32)
    for row in range(len(keys)):
        slot = _word_slot(slots, signed(keys[row]))
        if not slots[slot, 1]:
            slots[slot, 0], slots[slot, 1] = keys[row], row + 1
    return slots


@inline
def _word_slot(slots: Array, key: Any) -> Any:
    slot = key & (len(slots) - 1)
    while slots[slot, 1] and slots[slot, 0] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def profile(letters: Array, lows: Array, highs: Array, words: Words, senses: Vectors, bigrams: bool) -> Vectors:
    """A unit vector for each range of letters, made of its words' `senses`.

    With `bigrams`, Han text gives its pairs of characters instead. A term counts once, at its greatest weight.
    """
    starts = np.zeros(len(lows) + 1, np.int64)
    total, longest = 0, 0
    for row in range(len(lows)):
        total, longest = total + highs[row] - lows[row], max(longest, highs[row] - lows[row])
    most = 1 if bigrams else MOST_TERMS
    keys, weights = np.empty(total * most, np.uint32), np.empty(total * most, np.float32)
    seen = np.zeros(table_size(longest * most), np.int32)  # Places in `keys`, from 1. Earlier rows' count as empty.
    count = 0
    for row in range(len(lows)):
        start = count
        listed = _list_terms(letters, lows[row], highs[row], words, senses, bigrams, keys, weights, start)
        for item in range(start, listed):
            key, weight = keys[item], weights[item]
            slot = key & (len(seen) - 1)
            while seen[slot] > start and keys[seen[slot] - 1] != key:
                slot = (slot + 1) & (len(seen) - 1)
            if seen[slot] > start:
                weights[seen[slot] - 1] = max(weights[seen[slot] - 1], weight)
            else:
                keys[count], weights[count] = key, weight
                count += 1
                seen[slot] = count
        squares = 0.0
        for item in range(start, count):
            squares += weights[item] * weights[item]
        scale = np.float32(1 / np.sqrt(squares))
        for item in range(start, count):
            weights[item] *= scale
        starts[row + 1] = count
    return Vectors(starts, keys[:count], weights[:count])


@inline
def _list_terms(
    letters: Array,
    at: int,
    high: int,
    words: Words,
    senses: Vectors,
    bigrams: bool,
    keys: Array,
    weights: Array,
    count: int,
) -> int:
    slots, bigram_rarity, ending_rarity, opening_rarity = words
    sense_starts, sense_keys, sense_weights = senses
    while at < high:
        letter, end, row = letters[at] & LETTER, at + 1, 0
        state = extend(0, letter)
        if letter < HAN:
            while end < high and not letters[end] & WORD_START:
                state = extend(state, letters[end])
                end += 1
            row = slots[_word_slot(slots, key_of(state)), 1]
            if not row:
                keys[count] = key_of(state)
                weights[count] = min(RAREST, NUMBER_WEIGHT * (end - at)) if letter <= _NINE else RAREST
                count += 1
        elif not bigrams:
            # The longest known word. Every beginning of a word has a row, if only an empty one.
            for following in range(at + 1, min(at + LONGEST_WORD, high) + 1):
                longer = slots[_word_slot(slots, key_of(state)), 1]
                if longer and sense_starts[longer] > sense_starts[longer - 1]:
                    row, end = longer, following
                if not longer or following == high:
                    break
                state = extend(state, letters[following] & LETTER)
        elif end < high and letters[end] & LETTER >= HAN:
            key = key_of(extend(state, letters[end] & LETTER))
            by_chance = ending_rarity[letter] + opening_rarity[letters[end] & LETTER]
            keys[count], weights[count] = key, min(bigram_rarity[key & (BIGRAM_SLOTS - 1)] / 16, max(by_chance, 0.5))
            count += 1
        if row:
            for item in range(sense_starts[row - 1], sense_starts[row]):
                keys[count], weights[count] = sense_keys[item], sense_weights[item]
                count += 1
        at = end
    return count


@kernel
def cosines(a: Vectors, rows_a: Array, b: Vectors, rows_b: Array) -> Array:
    """The cosine of each pair of rows. Fastest when equal `rows_a` are adjacent."""
    longest = 0
    for row in range(len(a.starts) - 1):
        longest = max(longest, a.starts[row + 1] - a.starts[row])
    mask = table_size(4 * longest) - 1
    keys, weights, owners = np.zeros(mask + 1, np.uint32), np.zeros(mask + 1, np.float32), np.zeros(mask + 1, np.int32)
    result = np.empty(len(rows_a), np.float32)
    owner = 0
    for pair in range(len(rows_a)):
        if pair == 0 or rows_a[pair] != rows_a[pair - 1]:
            owner += 1
            for item in range(a.starts[rows_a[pair]], a.starts[rows_a[pair] + 1]):
                slot = a.keys[item] & mask
                while owners[slot] == owner:
                    slot = (slot + 1) & mask
                keys[slot], weights[slot], owners[slot] = a.keys[item], a.weights[item], owner
        total = 0.0
        for item in range(b.starts[rows_b[pair]], b.starts[rows_b[pair] + 1]):
            slot = b.keys[item] & mask
            while owners[slot] == owner:
                if keys[slot] == b.keys[item]:
                    total += weights[slot] * b.weights[item]
                    break
                slot = (slot + 1) & mask
        result[pair] = total
    return result
