"""Cut a text into sentences of a size that an encoder reads whole."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from checker.engine.normalise import FIRST_HAN, HAN_WEIGHT, Normalised, normalise

SHORTEST = 8 * HAN_WEIGHT  # Shorter sentences join the next one.
LONGEST = 100 * HAN_WEIGHT  # Longer ones are cut between clauses.

_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Fig", "Eq", "No", "vs", "al", r"e\.g", r"i\.e", "[A-Z]")
_STOP = re.compile(
    r"[。｡！？!?；;.．](?:(?<![;.．])|(?<=;)(?=\s*[\u2e80-\u9fff])|(?<!;)"  # One leading set makes the scan fast.
    r"(?!(?<=[.．])[0-9A-Za-z０-９Ａ-Ｚａ-ｚ,])"  # 3.14, www.example, "etc.,"
    r"(?!(?<=[0-9０-９][.．])\r?\n[0-9０-９])"  # A number cut by line wrapping
    + "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
    + ")"
)
_CLAUSE = re.compile(r"[，,;：:]")
_LINE = re.compile(r"\S[^\n\r\x0b\x0c\x85\u2028\u2029]*")
_CLOSING = re.compile(r"[。｡！？!?；;.．…，,：:”’」』）)\]】》\"'%％]{0,4}")
_OPENING = "“‘「『（([【《"


def split(text: str, normal: Normalised | None = None) -> NDArray[np.int32]:
    """Each sentence's (start, end) in `text`, in order. Every letter is in exactly one."""
    normal = normalise(text) if normal is None else normal
    return spans_of(text, normal, cut(text, normal))


def spans_of(text: str, normal: Normalised, cuts: NDArray[np.int32]) -> NDArray[np.int32]:
    """The sentences between `cuts`, with their quotation marks and closing punctuation."""
    starts, ends = normal.offsets[cuts[:-1]].tolist(), (normal.offsets[cuts[1:] - 1] + 1).tolist()
    spans = [
        (start - (start > 0 and text[start - 1] in _OPENING), _past_punctuation(text, end))
        for start, end in zip(starts, ends, strict=True)
    ]
    return np.array(spans, np.int32).reshape(-1, 2)


def cut(text: str, normal: Normalised) -> NDArray[np.int32]:
    """Where sentences begin among the normalised letters, and then the number of letters."""
    if not len(normal):
        return np.zeros(1, np.int32)
    weights = np.zeros(len(normal) + 1, np.int32)
    np.cumsum(np.where(normal.codes >= FIRST_HAN, np.int32(HAN_WEIGHT), np.int32(1)), out=weights[1:])
    marks = sorted([stop.end() for stop in _STOP.finditer(text)] + list(_paragraph_ends(text)) + [len(text)])
    stops = normal.offsets.searchsorted(np.array(marks, np.int32))

    cuts, done, total = [0], 0, int(weights[-1])
    for stop, weight in zip(stops.tolist(), weights[stops].tolist(), strict=True):
        if SHORTEST + done <= weight <= total - SHORTEST or stop == len(normal) > cuts[-1]:
            if weight - done > LONGEST:
                cuts += _clause_cuts(text, normal, weights, cuts[-1], stop)
            cuts.append(stop)
            done = weight
    return np.array(cuts, np.int32)


def _past_punctuation(text: str, end: int) -> int:
    closing = _CLOSING.match(text, end)
    return closing.end() if closing else end


def _paragraph_ends(text: str) -> Iterator[int]:
    """Line ends that wrapping cannot explain: the line is far shorter than the next, or longer than any margin.

    Some programs wrap by columns and some by characters, so a short line is short in both. Those that wrap at spaces
    leave a line short where a long stretch of Chinese follows a Latin word.
    """
    lines = ((line.end(), line[0].rstrip()) for line in _LINE.finditer(text))
    for (end, line), (_, following) in pairwise(lines):
        if line[-1].isascii() and line[-1].isalnum():
            line += following.partition(" ")[0][:40]
        width = _columns(line)
        if not 12 <= width <= 250 or (len(line) < 0.6 * len(following) and width < 0.6 * _columns(following)):
            yield end


def _columns(line: str) -> int:
    return (len(line) + len(line.encode(errors="replace"))) // 2


def _clause_cuts(text: str, normal: Normalised, weights: NDArray[np.int32], first: int, last: int) -> list[int]:
    """Cuts that halve the letters `first:last` until they fit: between clauses if possible, or else between words."""
    commas = [comma.end() for comma in _CLAUSE.finditer(text, *normal.span(first, last))]
    clauses = normal.offsets.searchsorted(np.array(commas, np.int32)).tolist()

    def halve(low: int, high: int) -> list[int]:
        if weights[high] - weights[low] <= LONGEST:
            return []
        middle, reach = (low + high) // 2, (high - low) // 3
        after = bisect_left(clauses, middle)
        near = [at for at in clauses[max(after - 1, 0) : after + 1] if abs(at - middle) <= reach]
        at = min(near, key=lambda at: abs(at - middle), default=None)
        at = at or middle + int(normal.word_starts[middle : middle + min(reach, 30)].argmax())
        while at < high and normal.offsets[at] == normal.offsets[at - 1]:  # Never inside a ligature.
            at += 1
        return [*halve(low, at), at, *halve(at, high)]

    return halve(first, last)
