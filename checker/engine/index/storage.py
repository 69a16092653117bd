"""Files of named arrays, and the manifest that lists them.

A file is named after its checksum and never changes. Nothing is flushed to the disk: what a power cut spoils
fails its checksum and is rebuilt from the database.
"""

import json
import mmap
import os
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import xxhash

from checker.engine.index.kernels import Array

ARRAYS = ".arrays"
PARTIAL = ".partial"
MANIFEST = "manifest"
_ALIGNMENT = 64
_PRIVATE = 0o600  # Segments hold the sources' text.


class DamagedIndex(Exception):
    """The index cannot be trusted. Delete its folder and build it again."""


@dataclass(frozen=True)
class Manifest:
    format: str
    stamp: str
    files: list[str]


def write_arrays(folder: Path, arrays: Mapping[str, Array], mode: int = _PRIVATE) -> Path:
    header = json.dumps({name: [array.dtype.str, array.shape] for name, array in arrays.items()}).encode() + b"\n"
    pieces: list[bytes | memoryview] = []
    for piece in [memoryview(header), *(array.ravel().data for array in arrays.values())]:
        pieces += [piece, bytes(-piece.nbytes % _ALIGNMENT)]
    path = folder / (_checksum(pieces) + ARRAYS)
    _publish(path, pieces, mode)
    return path


def read_arrays(path: Path) -> dict[str, Array]:
    """Map a file into memory, once its checksum has passed."""
    with path.open("rb") as file:
        if _checksum(iter(lambda: file.read(1 << 18), b"")) != path.stem:
            raise DamagedIndex(f"{path} is corrupt")
        # Nothing is written, but numba would compile every loop a second time for read-only arrays.
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    header = memory.readline()
    arrays, at = {}, len(header)
    for name, (dtype, shape) in json.loads(header).items():
        at += -at % _ALIGNMENT
        arrays[name] = np.ndarray(shape, dtype, memory, at)
        at += arrays[name].nbytes
    return arrays


def signature(path: Path) -> tuple[int, ...]:
    """Changes when anything writes to the file or replaces it."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_ctime_ns


def write_manifest(folder: Path, manifest: Manifest) -> None:
    body = json.dumps(asdict(manifest)).encode()
    _publish(folder / MANIFEST, [_checksum([body]).encode(), b"\n", body])


def read_manifest(folder: Path) -> Manifest | None:
    """None if nothing was ever stored in the folder."""
    path = folder / MANIFEST
    if not path.exists() and not any(folder.glob("*" + ARRAYS)):
        return None
    try:
        checksum, _, body = path.read_bytes().partition(b"\n")
    except FileNotFoundError as error:
        raise DamagedIndex(f"{path} is missing") from error
    if checksum != _checksum([body]).encode():
        raise DamagedIndex(f"{path} is corrupt")
    return Manifest(**json.loads(body))


def _checksum(pieces: Iterable[bytes | memoryview]) -> str:
    state = xxhash.xxh3_128()
    for piece in pieces:
        state.update(piece)
    return state.hexdigest()


def _publish(path: Path, pieces: Iterable[bytes | memoryview], mode: int = _PRIVATE) -> None:
    """Make the file appear whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(uuid.uuid4().hex + PARTIAL)
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(pieces)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
