"""Zips that are sent while they are being made."""

from collections.abc import Iterable, Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from zipstream import ZIP_DEFLATED, ZipStream

from files.names import Taken
from files.readers.archives import path_parts

Member = tuple[str, bytes | Iterable[bytes]]


def attachment(name: str) -> dict[str, str]:
    """The headers of a download, whatever characters its name holds."""
    printable = "".join(character if character.isprintable() else "_" for character in name)
    return {"Content-Disposition": str(content_disposition_header(True, printable)), "Cache-Control": "no-store"}


def zip_response(name: str, members: Iterable[Member]) -> StreamingHttpResponse:
    """Each member is asked for only when its turn comes. Paths that clash, in any case, are numbered.

    A path that ends in a slash is a folder.
    """
    return StreamingHttpResponse(_chunks(members), content_type="application/zip", headers=attachment(name))


def _chunks(members: Iterable[Member]) -> Iterator[bytes]:
    # Some unpackers cannot find the end of a member whose size follows it, unless it is deflated.
    archive, taken = ZipStream(compress_type=ZIP_DEFLATED, compress_level=1), Taken(())
    for path, content in members:
        safe = "/".join(path_parts(path.replace("\0", ""))) or "_"
        if path.endswith("/"):
            archive.mkdir(safe)
        else:
            archive.add(content, taken.claim(safe))
        yield from archive.all_files()
    yield from archive.footer()
