"""Progress goes to standard error, so that standard output holds only results."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress_bar(items: Sequence[T], title: str, *, done: int = 0) -> Iterable[T]:
    """Redrawn seldom when standard error is a log file. `done` counts items finished before these."""
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(items, title, total=done + len(items), initial=done, mininterval=interval, maxinterval=60, leave=False)


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
