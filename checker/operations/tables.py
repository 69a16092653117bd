"""Copies the database's rows out and in, in a form that belongs to no one kind of database."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, models, transaction

Table = type[models.Model]

TRANSIENT = {"sessions.Session", "checker.Worker"}
CHUNK_ROWS = 100


def tables(registry: Apps) -> list[Table]:
    return [model for model in registry.get_models(include_auto_created=True) if model._meta.label not in TRANSIENT]


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database at one moment, and writers are not held up."""
    connection.ensure_connection()
    mode = getattr(connection, "transaction_mode", None)
    vars(connection)["transaction_mode"] = None  # SQLite's write lock is not wanted here.
    try:
        with transaction.atomic(durable=True), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield
    finally:
        vars(connection)["transaction_mode"] = mode


def dump_rows(table: Table) -> Iterator[bytes]:
    def plain(value: Any) -> str:
        return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)

    for row in table._base_manager.order_by("pk").values().iterator(CHUNK_ROWS):
        yield json.dumps(row, ensure_ascii=False, default=plain).encode(errors="surrogatepass") + b"\n"


def load_rows(table: Table, lines: Iterable[bytes]) -> None:
    """`table` comes from the migrations' state, so changing its fields touches no live model."""
    fields = {field.attname: field for field in table._meta.concrete_fields}
    for field in fields.values():
        if isinstance(field, models.DateField):
            field.auto_now = field.auto_now_add = False
    rows = (json.loads(line.decode(errors="surrogatepass")) for line in lines)
    objects = (table(**{name: fields[name].to_python(value) for name, value in row.items()}) for row in rows)
    while chunk := list(islice(objects, CHUNK_ROWS)):
        table._base_manager.bulk_create(chunk)


def empty_all() -> None:
    names = connection.introspection.django_table_names(only_existing=True)
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))


def last_id(table: Table) -> int | None:
    """The highest id ever given out. Reports name deleted sources by id, so a restored site must not reuse one."""
    if not isinstance(table._meta.pk, models.AutoField):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))", [table._meta.db_table])
        return cursor.fetchone()[0]


def set_last_id(table: Table, last: int) -> None:
    name = table._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [name, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [name, last])
