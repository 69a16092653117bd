"""The folder of exported models. An export appears whole or not at all, and one process makes it."""

import hashlib
import logging
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from models_ml.encoders.base import ModelError
from models_ml.encoders.hub import model_folder

logger = logging.getLogger(__name__)

# Raise this when the layout or the arithmetic of an export changes.
EXPORT_VERSION = 2
EXPORTER = "models_ml.encoders.exporting"
PROJECT_ROOT = Path(__file__).resolve().parents[2]


def exported(name_or_folder: str, cache: Path, precision: str, *, replacing: int | None = None) -> Path:
    """The folder of the model's export, made now if there is none.

    `replacing` is the `stamp` of an export that turned out to be damaged.
    """
    home, version = _place(name_or_folder)
    target = cache.resolve() / home / f"{version}-{precision}"
    if replacing is None and target.is_dir():
        return target
    from filelock import FileLock

    source = model_folder(name_or_folder).resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.parent / "lock"):
            if target.is_dir() and stamp(target) == replacing:
                target.rename(target.with_name(f"damaged-{replacing}"))
            if not target.is_dir():
                _sweep(target.parent, keep=version)
                _export(name_or_folder, source, target, precision)
    except OSError as error:
        raise ModelError(f"Cannot write to the model cache {cache}: {error.strerror or error}.") from error
    return target


def stamp(folder: Path) -> int:
    """Tells an export from the one that another process has since put in its place."""
    return folder.stat().st_ctime_ns


def _place(name_or_folder: str) -> tuple[str, str]:
    """Where a model's exports go, and the name of the current ones.

    A folder is exported again when its files change. A hub name stays at the revision that was first used.
    """
    folder = Path(name_or_folder).expanduser()
    name, files = name_or_folder, []
    if folder.is_dir():
        name = str(folder.resolve())
        files = sorted((p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in folder.iterdir() if p.is_file())
    label = re.sub(r"[^A-Za-z0-9-]", "_", Path(name).name)[:40]
    return f"{label}-{_digest(name)}", _digest((EXPORT_VERSION, files))


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:10]


def _sweep(home: Path, keep: str) -> None:
    """Remove outdated exports, and what an interrupted one left."""
    for folder in home.iterdir():
        if folder.is_dir() and not folder.name.startswith(keep):
            shutil.rmtree(folder, ignore_errors=True)


def _export(name: str, source: Path, target: Path, precision: str) -> None:
    logger.info("Exporting %s as %s ONNX. This is done once.", name, precision)
    with tempfile.TemporaryDirectory(prefix="partial-", dir=target.parent) as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        command = [sys.executable, "-X", "utf8", "-m", EXPORTER, str(source), str(draft), precision]
        done = subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            killed = f"The export stopped with status {done.returncode}. Check that there is enough free memory."
            cause = done.stderr.strip().rpartition("\n")[2] if done.returncode > 0 else killed
            raise ModelError(f"The model {name} cannot be prepared. {cause}")
        draft.rename(target)
