"""Sends one document as it is, and anything more as a zip that is written while it is sent."""

from collections.abc import Iterable, Iterator

from django.http import FileResponse, HttpResponseBase
from django.utils.translation import gettext

from files import audit, store
from files.errors import UserError
from files.models import Document
from files.selection import Selection
from files.zips import Member, zip_response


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
    return zip_response(name, _members(contents, gettext("Missing files") + ".txt"))


def _members(contents: Iterable[tuple[str, Document | None]], missing_list: str) -> Iterator[Member]:
    missing = []
    for path, document in contents:
        if document is None:
            yield path, b""
            continue
        try:
            with store.open_file(document.file) as file:
                yield path, file.chunks()
        except UserError:
            missing.append(path)
    if missing:  # the download has begun, so this is the only place left to say so
        yield missing_list, "\n".join(missing).encode()
