"""Compare pieces of text by wording and by dictionary meaning, with weights that owe nothing to any corpus."""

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
    """The lexicon kept under `cache`. It is built, in a few seconds, when missing or damaged."""
    folder = cache / f"lexicon-{VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        for path in folder.glob("*" + ARRAYS):
            with suppress(DamagedIndex):
                return Lexicon(path)
            path.unlink()
        from checker.engine.index.dictionary import build_tables

        return Lexicon(write_arrays(folder, build_tables()))
