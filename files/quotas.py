"""How much a user's files may take. The trash counts until it is emptied."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import BigIntegerField, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from files.models import Document, Quota
from files.readers.limits import MEGABYTE


@dataclass(frozen=True)
class Usage:
    used: int
    quota: int


def with_quota(users: QuerySet[User]) -> QuerySet[User]:
    """Adds, in bytes, `used`, the `quota` in force, and `own_quota`, which is None where the site's applies."""
    sizes = Document.objects.filter(owner=OuterRef("pk")).values("owner").annotate(total=Sum("size")).values("total")
    return users.annotate(
        used=Coalesce(Subquery(sizes), 0, output_field=BigIntegerField()),
        own_quota=Subquery(Quota.objects.filter(user=OuterRef("pk")).values("limit")),
        quota=Coalesce("own_quota", settings.QUOTA_MB * MEGABYTE, output_field=BigIntegerField()),
    )


def usage(user: User) -> Usage:
    annotated: Any = with_quota(User.objects.filter(pk=user.pk)).get()
    return Usage(annotated.used, annotated.quota)


def set_quota(user: User, limit: int | None) -> None:
    """In bytes. None returns the user to the site's quota."""
    Quota.objects.update_or_create(user=user, defaults={"limit": limit})


@contextmanager
def changing_files_of(user: User) -> Iterator[None]:
    """A transaction in which nobody else changes this user's files, so that names and sizes checked in it hold."""
    with transaction.atomic():
        Quota.objects.select_for_update().get_or_create(user=user)
        yield
