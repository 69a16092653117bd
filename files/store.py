"""The file store. Keys are random, so no name that a user chose reaches a path."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from files.errors import UserError, gettext_noop

MISSING = gettext_noop("The stored file is gone. Upload it again.")
CANNOT_SAVE = gettext_noop("The site could not store the file; its disk may be full. Tell an administrator.")


class Saver(Protocol):
    def __call__(self, content: "bytes | File[bytes]") -> str: ...


def save(content: "bytes | File[bytes]") -> str:
    """Store the content and give its key."""
    name = secrets.token_hex(16)
    key = f"{name[:2]}/{name[2:]}"
    try:
        return default_storage.save(key, ContentFile(content) if isinstance(content, bytes) else content)
    except OSError as error:
        default_storage.delete(key)
        raise UserError(CANNOT_SAVE) from error


@contextmanager
def saving() -> Iterator[Saver]:
    """Gives a `save` whose files are removed again if the block fails."""
    keys: list[str] = []

    def tracked(content: "bytes | File[bytes]") -> str:
        keys.append(save(content))
        return keys[-1]

    try:
        yield tracked
    except BaseException:
        _remove(keys)
        raise


def open_file(key: str) -> "File[bytes]":
    if not key:
        raise UserError(MISSING)
    try:
        return default_storage.open(key)
    except FileNotFoundError as error:
        raise UserError(MISSING) from error


def read(key: str) -> bytes:
    with open_file(key) as file:
        return file.read()


def read_or_error(key: str) -> bytes | UserError:
    """For reading many files, where one that is gone must not stop the rest."""
    try:
        return read(key)
    except UserError as error:
        return error


def delete(keys: Iterable[str]) -> None:
    """Remove the files once the current transaction has committed. Blank keys are passed over."""
    transaction.on_commit(partial(_remove, [key for key in keys if key]))


def _remove(keys: list[str]) -> None:
    for key in keys:
        default_storage.delete(key)
