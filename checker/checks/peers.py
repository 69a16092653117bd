"""The other documents of a cross-checked batch, in an index that lasts as long as the batch runs."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from checker.checks.targets import Query
from checker.checks.twins import with_twins
from checker.engine.findings import Entry, Findings, Scope
from checker.engine.index import Index
from checker.models import Check, CheckText
from checker.reports.result import Origin
from checker.workbench import Workbench
from files.errors import UserError, gettext_noop

NO_PEERS = gettext_noop(
    "There is nothing to check against: a cross-check needs readable work by at least two authors, or a library."
)
STEP_DOCUMENTS = 100

Texts = Callable[[Collection[int]], Mapping[int, str]]


class PeerIndex:
    """Lies in a folder whose lock its process holds, so that a dead process's folder can be told and removed."""

    def __init__(self, texts: Texts) -> None:
        root = settings.CACHE_DIR / "batches"
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / "lock"):
            self.folder = Path(tempfile.mkdtemp(dir=root))
            self._lock = FileLock(self.folder / "lock", thread_local=False)
            self._lock.acquire()
        self.texts = texts
        self.index = Index(self.folder / "index", settings.MODEL_CACHE)
        self.held: dict[int, bytes] = {}  # each one's digest

    def hold(self, documents: Collection[int]) -> None:
        missing = sorted(set(documents) - self.held.keys())
        for at in range(0, len(missing), STEP_DOCUMENTS):
            texts = self.texts(missing[at : at + STEP_DOCUMENTS])
            self.index.update([Entry(document, 0, text) for document, text in sorted(texts.items())], [], "")
            self.held |= {document: _digest(text) for document, text in texts.items()}

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self._lock.release()


@dataclass(frozen=True)
class Peers:
    """`documents` are those that count against the one being checked: not itself, nor its author's others."""

    index: PeerIndex
    documents: Collection[int]
    origins: Callable[[Collection[int]], Mapping[int, Origin]]

    def find(self, bench: Workbench, query: Query) -> Findings:
        self.index.hold(self.documents)
        digest = _digest(query.text)
        twins = sorted(peer for peer in self.documents if self.index.held.get(peer) == digest)
        findings = bench.detector.check(
            query.text,
            self.index.index,
            scope=Scope(excluded=frozenset(self.index.held).difference(self.documents).union(twins)),
            spans=query.spans,
            sensitivity=query.sensitivity,
            progress=query.progress,
        )
        return with_twins(query, twins, findings) if twins else findings

    def describe(self, sources: Collection[int]) -> dict[int, tuple[Origin, str]]:
        texts = self.index.texts(sources)
        return {peer: (origin, texts[peer]) for peer, origin in self.origins(texts).items()}


_open: dict[int, PeerIndex] = {}


def peers_of(check: Check) -> Peers:
    assert check.batch_id is not None
    others = CheckText.objects.filter(subject__batch=check.batch_id).exclude(pk=check.pk)
    if check.author_id:
        others = others.exclude(subject__author=check.author_id)
    elif check.author_name:
        others = others.exclude(subject__author=None, subject__author_name=check.author_name)
    if check.batch_id not in _open:
        _open[check.batch_id] = PeerIndex(_stored_texts)
    return Peers(_open[check.batch_id], set(others.values_list("pk", flat=True)), _stored_origins)


def forget(batch: int) -> None:
    if batch in _open:
        _open.pop(batch).close()


def forget_finished() -> None:
    """Remove the indexes of batches that have ended, and those that dead processes have left."""
    for batch in list(_open):
        if not Check.objects.filter(batch=batch, state__in=Check.UNFINISHED).exists():
            forget(batch)
    root = settings.CACHE_DIR / "batches"
    for lock in root.glob("*/lock"):
        try:
            with FileLock(root / "lock"), FileLock(lock, timeout=0):
                shutil.rmtree(lock.parent, ignore_errors=True)
        except Timeout:
            continue


def require_peers(peers: Peers) -> None:
    if not peers.documents:
        raise UserError(NO_PEERS)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def _stored_texts(checks: Collection[int]) -> dict[int, str]:
    return {row.pk: row.reading["text"] for row in CheckText.objects.filter(pk__in=checks)}


def _stored_origins(checks: Collection[int]) -> dict[int, Origin]:
    return {
        check.pk: Origin(kind="batch", id=check.pk, name=check.name, title=check.name, author=check.author_label)
        for check in Check.objects.filter(pk__in=checks).select_related("author")
    }
