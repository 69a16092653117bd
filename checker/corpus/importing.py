"""Sources that arrive through a command: read here and now."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from checker.corpus.sources import add_texts, new_source, unknown
from checker.models import Library
from files.errors import UserError
from files.readers.archives import Member
from files.readers.sandbox import read_many

CHUNK_BYTES = 16_000_000
CHUNK_FILES = 2_000


@dataclass(frozen=True)
class Imported:
    added: int
    known: int
    failed: int


def import_members(
    library: Library, members: Iterable[Member], refused: Callable[[str, UserError], None]
) -> Iterator[Imported]:
    """Commits a chunk at a time. Known files are not read again, so a second run resumes an interrupted one."""
    for chunk in _chunks(members):
        errors = [(member.name, member.data) for member in chunk if isinstance(member.data, UserError)]
        files = [(new_source(library, m.name, m.data), m.data) for m in chunk if isinstance(m.data, bytes)]
        data = {source.digest: content for source, content in files}
        fresh = unknown(library, [source for source, _ in files])
        texts = []
        for source, reading in zip(fresh, read_many((data[s.digest] for s in fresh), plain=True), strict=True):
            if isinstance(reading, UserError):
                errors.append((source.name, reading))
            else:
                texts.append((source, reading.text))
        added = add_texts(library, texts)
        for name, error in errors:
            refused(name, error)
        yield Imported(added=added, known=len(chunk) - added - len(errors), failed=len(errors))


def _chunks(members: Iterable[Member]) -> Iterator[list[Member]]:
    chunk: list[Member] = []
    size = 0
    for member in members:
        chunk.append(member)
        size += len(member.data) if isinstance(member.data, bytes) else 0
        if size >= CHUNK_BYTES or len(chunk) >= CHUNK_FILES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
