"""The files that rows refer to, and the files that the store holds."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.apps import apps
from django.core.files.storage import default_storage


@dataclass(frozen=True)
class Reference:
    model: str
    pk: object
    key: str


def references() -> Iterator[Reference]:
    """A field holds a key of the store if it is named `file` or ends in `_file`."""
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if field.name == "file" or field.name.endswith("_file"):
                rows = model._default_manager.exclude(**{field.name: ""}).values_list("pk", field.name)
                yield from (Reference(model._meta.label, pk, key) for pk, key in rows.iterator() if key)


def stored_keys() -> Iterator[str]:
    """Only those shaped like ours, since a bucket or a folder may hold other things."""
    try:
        folders, _ = default_storage.listdir("")
    except FileNotFoundError:
        return
    for folder in folders:
        if len(folder) == 2:
            yield from (f"{folder}/{name}" for name in default_storage.listdir(folder)[1] if len(name) == 30)
