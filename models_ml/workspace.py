"""A command works in a folder beside its output, which appears only when it is whole."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from models_ml.errors import InputError

MARK, LOCK, RESULT = "made-by-duizhao", "running.lock", "result"


@dataclass(frozen=True)
class Workspace:
    folder: Path
    """For what a later attempt can reuse."""
    result: Path
    """Starts empty and becomes the output."""


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


@contextmanager
def workspace(output: Path, *, restart: bool = False) -> Iterator[Workspace]:
    """`OUTPUT.partial`, which is kept when the work is cut short and `restart` empties.

    It and the output are private to their owner, since vocabularies and pairs come from confidential text.
    """
    output = output.resolve()
    _require_free(output)
    folder = output.with_name(output.name + ".partial")
    if not (folder / MARK).exists():
        _require_free(folder)
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    (folder / MARK).touch()
    try:
        lock = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another command is already writing {output}.") from None
    finished = False
    try:
        with lock:
            for path in folder.iterdir():
                if path.name == RESULT or (restart and path.name not in (MARK, LOCK)):
                    _remove(path)
            (folder / RESULT).mkdir(mode=0o700)
            yield Workspace(folder, folder / RESULT)
            (folder / RESULT).replace(output)
            finished = True
    finally:
        if finished or all(path.name in (MARK, LOCK, RESULT) for path in folder.iterdir()):
            shutil.rmtree(folder)


def _require_free(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} already exists, and nothing is overwritten. Give a new folder.")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
