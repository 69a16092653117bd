"""One source, searched as an index would search it but held in memory alone."""

from typing import Protocol

from checker.engine.findings import Scope
from checker.engine.index import Found, Lexicon, shared_runs
from checker.engine.index.leads import find_leads
from checker.engine.index.letters import Prepared
from checker.engine.index.neighbours import views_of
from checker.engine.index.segment import Member, build_segment


class Corpus(Protocol):
    """What detection needs of an `Index`."""

    def search(self, text: str, scope: Scope) -> Found: ...

    def text(self, source: int, start: int = 0, end: int | None = None) -> str: ...


class SingleSource:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._text = text
        self._lexicon = lexicon

    def search(self, text: str, scope: Scope) -> Found:
        segment = build_segment([Member(0, 0, Prepared.of(self._text))], self._lexicon)
        views = views_of([segment], scope)
        return Found(shared_runs(text, self._text), find_leads(Prepared.of(text), views, self._lexicon))

    def text(self, source: int, start: int = 0, end: int | None = None) -> str:
        return self._text[start:end]
