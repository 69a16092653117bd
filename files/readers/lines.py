"""Lines of text, and a measure of length that is fair to Chinese and English alike."""

import re
from typing import NamedTuple

HAN = "\u3400-\u9fff\uf900-\ufaff"
_HAN_RUN = re.compile(f"[{HAN}]+")
_WORD = re.compile(rf"[^\W\d_{HAN}]{{2,}}")
_LINE = re.compile(r"^[^\S\n]*+([^\n]*\S)", re.MULTILINE)


class Line(NamedTuple):
    """A line that is not blank. `start` and `end` take in its indent; `text` does not."""

    start: int
    end: int
    text: str


def split_lines(text: str) -> list[Line]:
    return [Line(found.start(), found.end(), found[1]) for found in _LINE.finditer(text)]


def count_han(text: str) -> int:
    return sum(map(len, _HAN_RUN.findall(text)))


def weigh(text: str) -> float:
    """How much the text says, in Han characters. An English word says about as much as one and a half."""
    return count_han(text) + 1.5 * len(_WORD.findall(text))


def squeeze(text: str) -> str:
    return "".join(text.split())
