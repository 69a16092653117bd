"""Compare pieces of text by wording and by dictionary meaning, with weights that owe nothing to any corpus."""

import gc
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from checker.engine.index.kernels import Array, starts_of
from checker.engine.index.letters import pack
from checker.engine.index.profiles import Vectors, Words, cosines, profile
from checker.engine.index.storage import ARRAYS, DamagedIndex, read_arrays, write_arrays
from checker.engine.normalise import normalise

VERSION = 1  # Raise it when the tables, or the normaliser, change.
INSTALLED = Path(__file__).with_name("__pycache__")  # Beside the compiled kernels, and like them no site's data.
_FOLDER = f"lexicon-{VERSION}"


class Lexicon:
    """`wording`, `meaning` and `translation` give a unit vector for each range of packed letters."""

    def __init__(self, path: Path) -> None:
        # Copied out of the file, so that nothing that happens to it later can matter.
        tables = {name: table.copy() for name, table in read_arrays(path).items()}
        self.checksum = path.stem
        self._words = Words(*(tables[name] for name in Words._fields))
        self._meanings = Vectors(*(tables[f"meaning_{name}"] for name in Vectors._fields))
        self._foreign = Vectors(*(tables[f"foreign_{name}"] for name in Vectors._fields))

    def wording(self, letters: Array, lows: Array, highs: Array) -> Vectors:
        """Pairs of Han characters, English stems and numbers: the terms that the index holds."""
        return profile(letters, lows, highs, self._words, self._meanings, True)

    def meaning(self, letters: Array, lows: Array, highs: Array) -> Vectors:
        """English stems, for text in either language."""
        return profile(letters, lows, highs, self._words, self._meanings, False)

    def translation(self, letters: Array, lows: Array, highs: Array) -> Vectors:
        """The wording to expect of the same text in the other language."""
        return profile(letters, lows, highs, self._words, self._foreign, False)

    def similarities(self, texts_a: Sequence[str], texts_b: Sequence[str]) -> tuple[Array, Array]:
        """Two matrices of cosines, of wording and of meaning, with a row for each of `texts_a`."""
        a, b = _ranges(texts_a), _ranges(texts_b)
        rows, columns = np.indices((len(texts_a), len(texts_b)))
        wording, meaning = (
            cosines(vectors(*a), rows.ravel(), vectors(*b), columns.ravel()).reshape(rows.shape)
            for vectors in (self.wording, self.meaning)
        )
        return wording, meaning


def _ranges(texts: Sequence[str]) -> tuple[Array, Array, Array]:
    normal = normalise("。".join(texts))
    starts = normal.offsets.searchsorted(starts_of([len(text) + 1 for text in texts]))
    return pack(normal), starts[:-1], starts[1:]


@cache
def load_lexicon(cache: Path) -> Lexicon:
    """The lexicon made at installation, or else the one under `cache`, which is built if missing or damaged."""
    if installed := _read(INSTALLED / _FOLDER):
        return installed
    folder = cache / _FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        return _read(folder) or _build(folder)


def _read(folder: Path) -> Lexicon | None:
    for path in sorted(folder.glob("*" + ARRAYS)):
        with suppress(DamagedIndex, OSError):
            return Lexicon(path)
    return None


def _build(folder: Path) -> Lexicon:
    from checker.engine.index.dictionary import build_tables

    gc.disable()  # It would spend a third of the time searching millions of small objects that have no cycles.
    try:
        return Lexicon(write_arrays(folder, build_tables(), mode=0o644))
    finally:
        gc.enable()
