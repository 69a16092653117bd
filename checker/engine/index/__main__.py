"""Compile the kernels and build the lexicon now, so that a site's first import and check need not."""

from pathlib import Path
from tempfile import TemporaryDirectory

from checker.engine.findings import Entry, Scope
from checker.engine.index import Index
from checker.engine.index.lexicon import INSTALLED

TEXT = "搜索要用到的每一段程序都在这里运行一次，以后就不必再编译。Every kernel runs here once and is then kept."

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        index = Index(Path(folder), INSTALLED)
        index.update([Entry(1, 1, TEXT), Entry(2, 1, TEXT)], [], "")
        index.search(TEXT, Scope(excluded=frozenset([2])))
