"""Zips that are sent while they are being made."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from zipstream import ZipStream

from files.readers.archives import path_parts

Member = tuple[str, bytes | Iterable[bytes]]


def attachment(name: str) -> dict[str, str]:
    """The headers of a download, whatever characters its name holds."""
    printable = "".join(character if character.isprintable() else "_" for character in name)
    return {"Content-Disposition": str(content_disposition_header(True, printable)), "Cache-Control": "no-store"}


def zip_response(name: str, members: Iterable[Member]) -> StreamingHttpResponse:
    """Each member is asked for only when its turn comes. Paths that clash, in any case, are numbered."""
    return StreamingHttpResponse(_chunks(members), content_type="application/zip", headers=attachment(name))


def _chunks(members: Iterable[Member]) -> Iterator[bytes]:
    archive, taken = ZipStream(), Counter[str]()
    for path, content in members:
        archive.add(content, _free(path, taken))
        yield from archive.all_files()
    yield from archive.footer()


def _free(path: str, taken: Counter[str]) -> str:
    wanted = free = PurePosixPath(*path_parts(path.replace("\0", "")) or ["_"])
    key = str(wanted).casefold()
    while taken[str(free).casefold()]:
        taken[key] += 1
        free = wanted.with_stem(f"{wanted.stem} ({taken[key]})")
    taken[str(free).casefold()] = 1
    return str(free)
