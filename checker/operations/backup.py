"""Writes a backup: one zip of the rows, the stored files and the site's own models, with a manifest."""

import hashlib
import json
import os
import zipfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import IO

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from checker.operations import tables
from checker.operations.stored_files import references
from files import store
from files.errors import UserError

FORMAT = 1
MANIFEST = "manifest.json"


def backup(path: Path) -> list[str]:
    """Safe while the site runs. Gives the keys of files that rows name and the store does not have."""
    if path.exists():
        raise UserError("%(path)s exists already. Choose another name.", path=str(path))
    executor = MigrationExecutor(connection)
    migrations = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(migrations):
        raise UserError("The database is behind this version. Back up with the old version, or run `migrate` first.")
    draft = path.with_name(f"{path.name}.partial")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                missing = _fill(archive, migrations)
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
    return missing


def _fill(archive: zipfile.ZipFile, migrations: list[tuple[str, str]]) -> list[str]:
    checksums: dict[str, str] = {}

    def add(name: str, pieces: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with archive.open(name, "w", force_zip64=True) as member:
            for piece in pieces:
                member.write(piece)
                digest.update(piece)
        checksums[name] = digest.hexdigest()

    with tables.snapshot():
        for table in tables.tables(apps):
            add(f"database/{table._meta.label}.jsonl", tables.dump_rows(table))
        last_ids = {table._meta.label: tables.last_id(table) for table in tables.tables(apps)}
        keys = {reference.key for reference in references()}
    missing = []
    for key in sorted(keys):
        try:
            with store.open_file(key) as file:
                add(f"files/{key}", file.chunks())
        except UserError:
            missing.append(key)
    for path in _own_models():
        with path.open("rb") as model:
            add(path.relative_to(settings.DATA_DIR).as_posix(), _pieces(model))
    manifest = {"format": FORMAT, "migrations": migrations, "last_ids": last_ids, "sha256": checksums}
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return missing


def _own_models() -> list[Path]:
    """What was trained or fitted here. The cache can be made again."""
    folder = settings.DATA_DIR / "models"
    caches = (folder / "cache", settings.MODEL_CACHE)
    return sorted(path for path in folder.rglob("*") if path.is_file() and not any(map(path.is_relative_to, caches)))


def _pieces(file: IO[bytes]) -> Iterable[bytes]:
    return iter(partial(file.read, 2**20), b"")
