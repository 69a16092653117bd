"""Sends one document as it is, and anything more as a zip that is written while it is sent."""

import zipfile
from collections.abc import Iterable, Iterator

from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext

from files import audit, store
from files.errors import UserError
from files.models import Document
from files.selection import Selection


def download(selection: Selection) -> HttpResponseBase:
    """Raises UserError if a single document's stored file is gone."""
    if len(selection.documents) == 1 and not selection.folders:
        (document,) = selection.documents
        file = store.open_file(document.file)
        audit.record(selection.owner, "file.download", document.name)
        # Never a type that a browser would run.
        return FileResponse(file, as_attachment=True, filename=document.name, content_type="application/octet-stream")
    contents = list(selection.contents())
    name = f"{selection.items[0].name if len(selection.items) == 1 else gettext('Files')}.zip"
    audit.record(selection.owner, "file.download", f"{name} ({sum(1 for _, each in contents if each)} files)")
    return StreamingHttpResponse(
        _zipped(contents, gettext("Missing files") + ".txt"),
        content_type="application/zip",
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )


class _Outbox:
    """A file that cannot seek, whose bytes are taken away as they come."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def _zipped(contents: Iterable[tuple[str, Document | None]], missing_list: str) -> Iterator[bytes]:
    outbox, missing = _Outbox(), []
    with zipfile.ZipFile(outbox, "w") as archive:
        for path, document in contents:
            if document is None:
                archive.writestr(path, b"")
                continue
            try:
                file = store.open_file(document.file)
            except UserError:
                missing.append(path)
                continue
            with file, archive.open(_entry(path, document), "w") as member:
                for chunk in file.chunks():
                    member.write(chunk)
                    yield outbox.take()
        if missing:  # the download has begun, so this is the only place left to say so
            archive.writestr(missing_list, "\n".join(missing))
    yield outbox.take()


def _entry(path: str, document: Document) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(path, timezone.localtime(document.created).timetuple()[:6])
    # Some unpackers cannot find the end of a stored entry whose size follows it.
    entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, document.size
    return entry
