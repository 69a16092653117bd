"""What a user sees of their files."""

import io
import zipfile

from files.models import Document, Folder
from files.selection import documents_in


def paths(user):
    top = {"owner": user, "parent": None, "trashed": None}
    ids = (model.objects.filter(**top).values_list("pk", flat=True) for model in (Document, Folder))
    return sorted(path for path, _ in documents_in(user, *ids))


def listed(client, url="/files/", **query):
    return [row.item.name for row in client.get(url, query).context["rows"]]


def unzipped(response):
    archive = zipfile.ZipFile(io.BytesIO(response.getvalue()))
    return {name: archive.read(name) for name in archive.namelist()}


def stored(settings):
    return sorted(path.read_bytes() for path in settings.MEDIA_ROOT.rglob("*") if path.is_file())
