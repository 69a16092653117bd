"""The index: a folder of segments, and a manifest that says which of them count."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from checker.engine.findings import Entry, Scope
from checker.engine.index import storage
from checker.engine.index.kernels import Array, find, ranges, starts_of
from checker.engine.index.leads import find_leads, find_passages
from checker.engine.index.letters import Prepared
from checker.engine.index.lexicon import load_lexicon
from checker.engine.index.neighbours import View, views_of
from checker.engine.index.runs import as_runs, ends_of, fingerprints, join, stretches_of
from checker.engine.index.segment import Member, Segment, build_segment
from checker.engine.index.storage import DamagedIndex, Manifest
from checker.engine.normalise import Normalised, normalise

VERSION = 4  # Raise it when a segment's content would change: its arrays, the normaliser or the sentences.
_EVERYTHING = Scope()


@dataclass(frozen=True)
class Found:
    """What a search found, as structured arrays. docs/index.md describes their fields."""

    runs: Array
    leads: Array


# By path and signature. A process sums each file once, however often its index is opened.
_OPEN: WeakValueDictionary[tuple[Path, tuple[int, ...]], Segment] = WeakValueDictionary()


class Index:
    """Any number of processes may search a folder while one updates it. Callers take turns at updating.

    Opening, `stamp`, `refresh`, `update` and `search` raise `DamagedIndex` rather than work on doubtful files.
    """

    def __init__(self, folder: Path, cache: Path) -> None:
        self.folder = folder
        self.lexicon = load_lexicon(cache)
        self._format = f"{VERSION}/{self.lexicon.checksum}"
        self._segments: dict[str, Segment] = {}
        self._places: dict[int, tuple[Segment, int]] | None = None
        self.refresh()

    @property
    def stamp(self) -> str:
        """What the last update recorded, by any process."""
        manifest = self._manifest()
        return manifest.stamp if manifest else ""

    def refresh(self) -> None:
        """Take up the last update. Until then `text` keeps answering for the last search."""
        while True:
            manifest = self._manifest()
            if manifest is None and self._segments:
                raise DamagedIndex(f"{self.folder} has gone")
            try:
                segments = {name: self._open(name) for name in (manifest.files if manifest else [])}
            except FileNotFoundError as error:
                if manifest == self._manifest():  # Otherwise an update has just replaced the file.
                    raise DamagedIndex(f"{error.filename} is missing") from error
            else:
                if segments != self._segments:
                    self._segments, self._places = segments, None
                return

    def update(self, add: Iterable[Entry], remove: Collection[int], stamp: str) -> None:
        """Remove sources, add or replace others, and record `stamp`: all of it, or none if interrupted.

        Segments are rewritten without the sources that leave, so their text is off the disk on return.
        """
        self.refresh()
        if self._manifest() is None:  # Segments without a manifest would look like damage.
            storage.write_manifest(self.folder, Manifest(self._format, "", []))
        entries = {entry.source: entry for entry in add}
        leaving = {*remove, *entries}
        ids = np.fromiter(leaving, np.int64)
        kept = dict(self._segments)
        changed = [kept.pop(name) for name in list(kept) if np.isin(kept[name].sources, ids).any()]

        def members() -> Iterator[Member]:
            for segment in changed:
                yield from (member for member in segment.members() if member.source not in leaving)
            for entry in entries.values():
                yield Member(entry.source, entry.library, Prepared.of(entry.text))

        written = [
            storage.write_arrays(self.folder, vars(build_segment(group, self.lexicon))).name
            for group in _group(members(), kept)
        ]
        names = [*kept, *written]
        storage.write_manifest(self.folder, Manifest(self._format, stamp, names))
        for path in self.folder.iterdir():
            if path.suffix in (storage.ARRAYS, storage.PARTIAL) and path.name not in names:
                path.unlink()
        self.refresh()

    def search(self, text: str, scope: Scope = _EVERYTHING) -> Found:
        """The result is that of an index holding the sources in scope and no others."""
        self.refresh()
        views = views_of(self._segments.values(), scope)
        normal = normalise(text)
        document = Prepared.of(text, normal)
        return Found(_find_runs(normal, document.letters, views), find_leads(document, views, self.lexicon))

    def nearest(self, query: str, scope: Scope = _EVERYTHING, count: int = 50) -> Array:
        """The best `count` passages in each language for the query as a whole, with the fields of leads."""
        self.refresh()
        return find_passages(Prepared.of(query), views_of(self._segments.values(), scope), self.lexicon, count)

    def sources(self) -> set[int]:
        return {source for segment in self._segments.values() for source in segment.sources.tolist()}

    def verify(self) -> None:
        """Sum every file again, which also finds decay that left a file's size and dates as they were."""
        self.refresh()
        for key in [key for key in _OPEN if key[0].parent == self.folder]:
            _OPEN.pop(key, None)
        self.refresh()

    def text(self, source: int, start: int = 0, end: int | None = None) -> str:
        """A source's original text, or a slice of it at a cost in proportion."""
        if self._places is None:
            segments = self._segments.values()
            self._places = {id_: (each, at) for each in segments for at, id_ in enumerate(each.sources.tolist())}
        segment, at = self._places[source]
        wanted = range(*segment.text_starts[at : at + 2])[start:end]
        return segment.read(np.arange(wanted.start, wanted.stop))

    def _manifest(self) -> Manifest | None:
        manifest = storage.read_manifest(self.folder)
        if manifest and manifest.format != self._format:
            raise DamagedIndex(f"{self.folder} was written by another version")
        return manifest

    def _open(self, name: str) -> Segment:
        path = self.folder / name
        key = path, storage.signature(path)
        return _OPEN.get(key) or _OPEN.setdefault(key, Segment(**storage.read_arrays(path)))


def _group(members: Iterable[Member], kept: dict[str, Segment]) -> Iterator[list[Member]]:
    """Fill segments with the members. The last also takes, out of `kept`, the small segments that it can hold.

    It takes none over twice its own size, so a source is rewritten only a few times as small updates pile up.
    """
    group: list[Member] = []
    load = 0.0
    for member in members:
        if group and load + member.load > 1:
            yield group
            group, load = [], 0.0
        group.append(member)
        load += member.load
    for name in sorted(kept, key=lambda name: kept[name].load):
        if kept[name].load <= min(2 * load, 1 - load):
            load += kept[name].load
            group += kept.pop(name).members()
    if group:
        yield group


def _find_runs(normal: Normalised, letters: Array, views: Sequence[View]) -> Array:
    keys = np.unique(fingerprints(letters, starts_of([len(letters)]))[0])
    stretches = stretches_of(letters)
    rows = [np.empty((0, 5), np.int64)]
    for view in views:
        segment = view.segment
        bounds = segment.letter_starts[segment.sentence_starts]
        hits = np.sort(segment.print_places[ranges(*find(segment.print_keys, keys))])
        found = join(stretches, segment.letters, bounds, hits[view.visible[bounds.searchsorted(hits, "right") - 1]])
        if len(found):
            offsets = segment.offsets(ends_of(found).ravel()).reshape(-1, 2)
            rows.append(np.column_stack([found[:, 0], found[:, 2], segment.sources[found[:, 3]], offsets]))
    table = np.concatenate(rows)
    return as_runs(normal, table[:, 0], table[:, 1], table[:, 2], table[:, 3:])
