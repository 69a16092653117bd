"""Restores a backup into an empty site, on either kind of database."""

import hashlib
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from checker.models import Source
from checker.operations import tables
from checker.operations.backup import FORMAT, MANIFEST
from files.errors import UserError

NEWER = "This backup was written by a newer version of Duizhao. Upgrade first."


def restore(path: Path) -> None:
    """Nothing is written until every checksum has been verified. Rows come last, in one transaction."""
    present = connection.introspection.table_names()
    if any(model._meta.db_table in present and model._default_manager.exists() for model in (User, Source)):
        raise UserError("This site has users or sources already. Restore into an empty database.")
    try:
        archive = zipfile.ZipFile(path)
        manifest = _verified(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise UserError("%(path)s is damaged or is no backup (%(why)s).", path=str(path), why=str(error)) from error
    with archive:
        executor = MigrationExecutor(connection)
        migrations = [(app, name) for app, name in manifest["migrations"]]
        if not set(migrations) <= executor.loader.graph.nodes.keys():
            raise UserError(NEWER)
        _restore_files(archive, manifest)
        # The rows go into the schema that they came from, and the migrations carry them on from there.
        executor.migrate(migrations)
        with transaction.atomic():
            tables.empty_all()
            for table in tables.tables(executor.loader.project_state(migrations).apps):
                with archive.open(f"database/{table._meta.label}.jsonl") as lines:
                    tables.load_rows(table, lines)
                if last := manifest["last_ids"][table._meta.label]:
                    tables.set_last_id(table, last)
    call_command("migrate", verbosity=0)


def _verified(archive: zipfile.ZipFile) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise UserError(NEWER)
    for name, checksum in manifest["sha256"].items():
        with archive.open(name) as member:
            if hashlib.file_digest(member, "sha256").hexdigest() != checksum:  # type: ignore[call-overload]
                raise ValueError(f"{name} fails its checksum")
    return manifest


def _restore_files(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    for name in manifest["sha256"]:
        kind, _, key = name.partition("/")
        if kind == "models":
            archive.extract(name, settings.DATA_DIR)
        elif kind == "files":
            # A file that is there already may be the torn work of an interrupted restore.
            default_storage.delete(key)
            with archive.open(name) as member:
                default_storage.save(key, File(member))
