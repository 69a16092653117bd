"""Recall: where in a corpus a document may come from. Importing this package loads numba."""

from checker.engine.index.index import Found, Index
from checker.engine.index.lexicon import Lexicon, load_lexicon
from checker.engine.index.runs import shared_runs
from checker.engine.index.storage import DamagedIndex

__all__ = ["DamagedIndex", "Found", "Index", "Lexicon", "load_lexicon", "shared_runs"]
