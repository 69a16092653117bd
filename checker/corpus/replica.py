"""Keeps a host's index in step with the database, and rebuilds it when it cannot be trusted."""

import logging
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from filelock import FileLock

from checker.engine.findings import Entry
from checker.engine.index import DamagedIndex, Index
from checker.models import Change, Source, SourceText

logger = logging.getLogger(__name__)
T = TypeVar("T")

STEP_CHARACTERS = 3_000_000
STEP_CHANGES = 5_000


def _stamp(change: Change | None) -> str:
    return f"{change.pk}:{change.mark}" if change else ""


class Replica:
    """The processes of one host share the folder. `revision` is the last change that it is known to hold."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.revision = 0
        self._index: Index | None = None
        self._stamp = ""

    def step(self) -> bool:
        """Apply about a second's worth of changes. True if there are more."""
        self._mended(self._advance)
        return Change.objects.filter(pk__gt=self.revision).exists()

    def search(self, use: Callable[[Index], T], progress: Callable[[float], None] = lambda _: None) -> T:
        """Call `use` with an index that holds every change made before this call."""
        goal = Change.objects.order_by("pk").values_list("pk", flat=True).last() or 0

        def caught_up() -> T:
            index = self._open()
            began = self.revision
            while self.revision < goal:
                progress((self.revision - began) / (goal - began))
                index = self._advance()
            return use(index)

        return self._mended(caught_up)

    def fault(self) -> str:
        """What is wrong with the index, if anything. This reads all of it."""
        try:
            index = self._open()
            index.verify()
        except DamagedIndex as error:
            return f"cannot be used: {error}"
        if behind := Change.objects.filter(pk__gt=self.revision).count():
            return f"is {behind} changes behind"
        same = index.sources() == set(SourceText.objects.values_list("pk", flat=True))
        return "" if same else "does not hold the database's sources"

    def mend(self) -> None:
        self.search(lambda _: None)
        if self.fault():
            self._discard()
            self.search(lambda _: None)

    def _discard(self) -> None:
        with self._lock():
            self._index = None
            shutil.rmtree(self.folder, ignore_errors=True)

    def _lock(self) -> FileLock:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder.with_name(f"{self.folder.name}.lock"), is_singleton=True)

    def _mended(self, action: Callable[[], T]) -> T:
        try:
            return action()
        except DamagedIndex:
            self._index = None  # Another process may have rebuilt it already.
        try:
            return action()
        except DamagedIndex as error:
            logger.warning("Rebuilding the index: %s", error)
        self._discard()
        return action()

    def _open(self) -> Index:
        if self._index is None or self._index.stamp != self._stamp:
            with self._lock():
                self._index = Index(self.folder, settings.MODEL_CACHE)
                self._stamp = self._index.stamp
        revision = int(self._stamp.partition(":")[0] or 0)
        if self._stamp != _stamp(Change.objects.filter(pk=revision).first()):
            raise DamagedIndex("it was built from another database")
        self.revision = revision
        return self._index

    def _advance(self) -> Index:
        with self._lock():
            index = self._open()
            changes, libraries = _next_changes(self.revision)
            if not changes:
                return index
            sources = {change.source for change in changes}
            texts = dict(SourceText.objects.filter(pk__in=sources & libraries.keys()).values_list("pk", "text"))
            entries = [Entry(source, libraries[source], text) for source, text in sorted(texts.items())]
            index.update(entries, sources - texts.keys(), _stamp(changes[-1]))
            self._stamp, self.revision = _stamp(changes[-1]), changes[-1].pk
            return index


@cache
def replica() -> Replica:
    return Replica(settings.CACHE_DIR / "index")


def _next_changes(revision: int) -> tuple[list[Change], dict[int, int]]:
    """One step's changes, and the library of each of their sources that still exists."""
    changes = list(Change.objects.filter(pk__gt=revision).order_by("pk")[:STEP_CHANGES])
    present = Source.objects.filter(pk__in=[change.source for change in changes])
    rows = list(present.values_list("pk", "library", "characters"))
    sizes = {source: characters for source, _, characters in rows}
    total = 0
    for count, change in enumerate(changes, 1):
        total += sizes.get(change.source, 0)
        if total >= STEP_CHARACTERS:
            del changes[count:]
    return changes, {source: library for source, library, _ in rows}
