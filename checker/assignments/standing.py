"""Which of an author's hand-ins counts."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from checker.models import Assignment, Batch, Check

AuthorKey = tuple[int | None, str]

STOPPED = (Check.State.FAILED, Check.State.CANCELLED)


class HandIn(NamedTuple):
    """The little of a check that ranking a whole class needs."""

    pk: int
    author_id: int | None
    author_name: str
    batch_id: int | None
    state: str
    created: datetime
    sha256: str
    ratio: float | None
    reviewed_ratio: float | None

    @property
    def usable(self) -> bool:
        return self.state not in STOPPED


@dataclass(frozen=True)
class Standing:
    """`counting` is one file, unless the reviewer uploaded several for this author at once."""

    counting: list[HandIn]
    drafts: int
    later_failed: bool


def author_key(check: Check | HandIn) -> AuthorKey:
    return check.author_id, check.author_name


def hand_ins(assignment: Assignment) -> QuerySet[Check]:
    """Every draft. A cross-check's checks are copies of some of these."""
    return assignment.checks.exclude(batch__cross=True)


def standings(checks: QuerySet[Check]) -> dict[AuthorKey, Standing]:
    """Each author's latest hand-in that did not fail, so that an unreadable file cannot wipe out a figure."""
    by_author: dict[AuthorKey, list[HandIn]] = defaultdict(list)
    for row in map(HandIn._make, checks.order_by("-pk").values_list(*HandIn._fields)):
        by_author[author_key(row)].append(row)
    return {author: _standing(rows) for author, rows in by_author.items()}


def _standing(newest_first: list[HandIn]) -> Standing:
    latest = next((row for row in newest_first if row.usable), newest_first[0])
    together = [row for row in newest_first if row.batch_id == latest.batch_id] if latest.batch_id else [latest]
    # A check that was run again under new settings keeps the time of its hand-in.
    drafts = len({row.created for row in newest_first})
    return Standing(together[::-1], drafts, later_failed=newest_first[0] not in together)


def counting(checks: QuerySet[Check]) -> set[int]:
    """The ids of those that stand, less any that failed."""
    return {row.pk for standing in standings(checks).values() for row in standing.counting if row.usable}


def latest_checks(assignment: Assignment) -> QuerySet[Check]:
    latest = [row.pk for standing in standings(hand_ins(assignment)).values() for row in standing.counting]
    return Check.objects.filter(pk__in=latest).order_by("pk")


def latest_cross_check(assignment: Assignment) -> Batch | None:
    return assignment.batches.filter(cross=True).order_by("pk").last()
