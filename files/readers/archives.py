"""Folders and zips to the files in them, lazily. No document is parsed here, so the web process may call it."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from files.errors import UserError
from files.readers import limits, refusals
from files.readers.sniffing import ZIP_SIGNATURES, is_package

_STRAY_NAMES = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# The other methods cannot be unpacked a bounded piece at a time.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)
_TRUE_UTF8 = re.compile(r"[^\x00-\u07ff]|[A-Za-z][\xc0-\u017f\u0300-\u036f]|[\xc0-\u017f][a-z]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")


@dataclass(frozen=True)
class Member:
    """`name` is the path inside the folder or zip that was given, or a file's bare name."""

    name: str
    data: bytes | UserError


@dataclass
class _Allowance:
    """What one zip and those inside it may still unpack."""

    files: int
    size: int

    def spend(self, entries: list[zipfile.ZipInfo]) -> None:
        self.files -= len(entries)
        self.size -= sum(entry.file_size for entry in entries if entry.file_size <= limits.MAX_DOCUMENT_BYTES)
        if self.files < 0:
            raise refusals.too_many_members()
        if self.size < 0:
            raise refusals.unpacks_too_large()


def walk(paths: Iterable[Path]) -> Iterator[Member]:
    """Every file in these files, folders and zips. Folders are taken in the order of their names."""
    for path in paths:
        if not path.is_dir():
            yield from _open(path, _disk_name(path.name), nested=False)
            continue
        found = False
        for name, file in _tree(path, ""):
            found = True
            yield from _open(file, name, nested=True)
        if not found:
            yield Member(_disk_name(path.resolve().name), refusals.no_documents())


def unpack(name: str, file: IO[bytes], *, nested: bool = False) -> Iterator[Member]:
    """The files in a zip, or the file itself if it is no zip. `nested` puts the zip's own name before theirs."""
    size = file.seek(0, os.SEEK_END)
    unpacked = min(max(size * limits.MAX_EXPANSION, limits.MAX_DOCUMENT_BYTES), limits.MAX_UNPACKED_BYTES)
    return _unpack(name, file, f"{name}/" if nested else "", _Allowance(limits.MAX_ARCHIVE_FILES, unpacked), 0)


def is_archive(file: IO[bytes]) -> bool:
    """Whether the file is a zip of documents."""
    return _as_archive(file) is not None


def is_stray(name: str) -> bool:
    """Whether this path is something that an operating system or an office suite left beside the documents."""
    return any(part.lower() in _STRAY_NAMES or part.startswith((".", "~$")) for part in path_parts(name))


def path_parts(name: str) -> list[str]:
    """The folders and the file in a path from any system, with no way up."""
    return [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]


def _tree(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield prefix.rstrip("/") or folder.name, folder  # opening it reports the cause
        return
    for entry in entries:
        name = prefix + _disk_name(entry.name)
        if is_stray(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _tree(Path(entry.path), name + "/")
        elif entry.is_file():
            yield name, Path(entry.path)


def _open(path: Path, name: str, *, nested: bool) -> Iterator[Member]:
    try:
        with path.open("rb") as file:
            yield from unpack(name, file, nested=nested)
    except OSError as error:
        yield Member(name, refusals.cannot_open(error))


def _unpack(name: str, file: IO[bytes], prefix: str, allowance: _Allowance, depth: int) -> Iterator[Member]:
    if (archive := _as_archive(file)) is None:
        too_large = file.seek(0, os.SEEK_END) > limits.MAX_DOCUMENT_BYTES
        file.seek(0)
        yield Member(name, refusals.too_large() if too_large else file.read())
        return
    try:
        entries = _entries(archive, allowance, depth)
    except UserError as error:
        yield Member(name, error)
        return
    for inner, entry in entries:
        data = _extract(archive, entry)
        if isinstance(data, UserError):
            yield Member(prefix + inner, data)
        else:
            yield from _unpack(prefix + inner, io.BytesIO(data), f"{prefix}{inner}/", allowance, depth + 1)


def _as_archive(file: IO[bytes]) -> zipfile.ZipFile | None:
    """A damaged zip passes for a document, whose reader says that it is damaged."""
    file.seek(0)
    if not file.read(4).startswith(ZIP_SIGNATURES):
        return None
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_ERRORS:
        return None
    return None if is_package(archive.namelist()) else archive


def _entries(archive: zipfile.ZipFile, allowance: _Allowance, depth: int) -> list[tuple[str, zipfile.ZipInfo]]:
    if depth >= limits.MAX_NESTING:
        raise refusals.nested_too_deep()
    unflagged = (entry for entry in archive.infolist() if not entry.flag_bits & _UTF8_NAME)
    encoding = _name_encoding(b"/".join(entry.orig_filename.encode("cp437") for entry in unflagged))
    named = ((_entry_name(entry, encoding), entry) for entry in archive.infolist())
    entries = [(name, entry) for name, entry in named if not name.endswith(("/", "\\")) and not is_stray(name)]
    if not entries:
        raise refusals.no_documents()
    allowance.spend([entry for _, entry in entries])
    return [(_tidy("/".join(path_parts(name))) or "_", entry) for name, entry in entries]


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | UserError:
    if entry.flag_bits & _ENCRYPTED:
        return refusals.password_protected()
    if entry.file_size > limits.MAX_DOCUMENT_BYTES:
        return refusals.too_large()
    if entry.compress_type not in _METHODS:
        return refusals.unsupported_compression()
    try:
        with archive.open(entry) as member:
            # Asking for a size keeps an entry that lies about its own from filling the memory.
            return member.read(entry.file_size + 1)
    except _ZIP_ERRORS:
        return refusals.damaged()


def _entry_name(entry: zipfile.ZipInfo, encoding: str) -> str:
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    return entry.orig_filename.encode("cp437").decode(encoding, errors="replace")


def _disk_name(name: str) -> str:
    """Unzipping a Windows zip on Linux leaves its names in GBK."""
    raw = os.fsencode(name)
    return _tidy(name if raw.decode(errors="ignore") == name else raw.decode("gb18030", errors="replace"))


def _name_encoding(names: bytes) -> str:
    """macOS writes UTF-8 without saying so, and Chinese Windows writes GBK."""
    try:
        as_utf8 = names.decode()
    except UnicodeDecodeError:
        return "gb18030"
    # A short name in GBK can be valid UTF-8 too, but then it reads as loose letters of other alphabets: 印刷 as ӡˢ.
    everyday_chinese = "\ufffd" not in names.decode("gb2312", errors="replace")
    return "gb18030" if everyday_chinese and not _TRUE_UTF8.search(as_utf8) else "utf-8"


def _tidy(name: str) -> str:
    return _CONTROLS.sub("", unicodedata.normalize("NFC", name))
