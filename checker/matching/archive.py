"""A model's folder as a zip in the file store, so that a worker on any host can have it."""

import json
import shutil
import tempfile
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from typing import IO

from django.core.files import File

from files import store
from files.errors import UserError, gettext_noop
from models_ml.card import CARD, ModelCard
from models_ml.encoders.hub import MODEL_FILES

MOST_GIGABYTES = 4

BAD_ZIP = gettext_noop("The model's zip is damaged or encrypted, or is not a zip. Make it again from the folder.")
NOT_ONE_MODEL = gettext_noop("The zip must hold exactly one model's folder.")
TOO_LARGE = gettext_noop("A model may take at most %(gigabytes)s GB.")


def pack(folder: Path, card: ModelCard, save: store.Saver) -> str:
    """Store the folder, and give its key."""
    parts = [part for part in MODEL_FILES if part != CARD and (folder / part).is_file()]
    _require_size(sum((folder / part).stat().st_size for part in parts))
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
            archive.writestr(CARD, json.dumps(asdict(card)))
            for part in parts:
                archive.write(folder / part, part)
        return save(File(file))


def unpack(file: IO[bytes], target: Path) -> None:
    """Write out the model that a zip holds, at its top or in a folder. No name of the zip's own is used."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = {PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
            root = _root(list(members))
            wanted = {part: members[root / part] for part in MODEL_FILES if root / part in members}
            _require_size(sum(member.file_size for member in wanted.values()))
            for part, member in wanted.items():
                (target / part).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, (target / part).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(BAD_ZIP) from error


def _root(paths: list[PurePosixPath]) -> PurePosixPath:
    folders = {path.parent for path in paths if path.name in (CARD, "config.json")}
    outermost = [folder for folder in folders if folders.isdisjoint(folder.parents)]
    if len(outermost) != 1:
        raise UserError(NOT_ONE_MODEL)
    return outermost[0]


def _require_size(size: int) -> None:
    if size > MOST_GIGABYTES * 2**30:
        raise UserError(TOO_LARGE, gigabytes=MOST_GIGABYTES)
