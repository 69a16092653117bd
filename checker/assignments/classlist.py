"""The reviewer's list: everyone's latest figures, and who has yet to hand in."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User

from checker.assignments.roster import roster
from checker.assignments.standing import HandIn, Standing, hand_ins, latest_cross_check, standings
from checker.models import Assignment, Check


@dataclass
class Line:
    """`username` is blank for an author without an account. `check` is loaded only for the lines that are shown."""

    name: str
    username: str
    work: HandIn
    standing: Standing
    cross_pk: int | None
    cross_ratio: float | None
    cross_reviewed: float | None
    check: Check | None = None

    @property
    def ratio(self) -> float | None:
        return self.work.ratio if self.work.reviewed_ratio is None else self.work.reviewed_ratio


_NAMES = ("pk", "first_name", "username")
_NOT_CROSSED = (None, None, None)

ORDERS = {
    "name": lambda line: (line.username or line.name, line.work.pk),
    # Those that failed need a look as much as the highest.
    "ratio": lambda line: (line.work.usable, -(line.ratio or 0), line.username or line.name),
    "class": lambda line: (-(line.cross_ratio or 0), line.username or line.name),
    "time": lambda line: -line.work.created.timestamp(),
}


class ClassList:
    def __init__(self, assignment: Assignment) -> None:
        by_author = standings(hand_ins(assignment))
        self.cross = latest_cross_check(assignment)
        copies = Check.objects.filter(batch=self.cross.pk if self.cross else 0)
        rows = copies.values_list("author", "author_name", "sha256", "pk", "batch_ratio", "reviewed_ratio")
        crossed = {row[:3]: row[3:] for row in rows}
        accounts = User.objects.filter(pk__in=hand_ins(assignment).values("author"))
        names = {pk: (name or username, username) for pk, name, username in accounts.values_list(*_NAMES)}
        self.lines = [
            Line(
                *names.get(account or 0, (name, "")),
                work,
                standing,
                *crossed.get((account, name, work.sha256), _NOT_CROSSED),
            )
            for (account, name), standing in by_author.items()
            for work in standing.counting
        ]
        self.authors = len(by_author)
        expected = roster(assignment).values_list(*_NAMES)
        self.missing = [(name or username, username) for pk, name, username in expected if pk not in names]
        self.cross_running = copies.filter(state__in=Check.UNFINISHED).exists()
        self.running = self.cross_running or any(line.work.state in Check.UNFINISHED for line in self.lines)
        newest = max((pk for pk, _, _ in crossed.values()), default=None)
        self.since_cross = sum(line.work.usable and line.work.pk > newest for line in self.lines) if newest else 0
        self.ratios = [line.ratio for line in self.lines if line.ratio is not None]

    @property
    def highest_within(self) -> float | None:
        return max((line.cross_ratio for line in self.lines if line.cross_ratio is not None), default=None)

    @property
    def highest(self) -> float | None:
        return max(self.ratios, default=None)

    def found(self, query: str, order: str) -> list[Line]:
        lines = [line for line in self.lines if query.casefold() in f"{line.name} {line.username}".casefold()]
        return sorted(lines, key=ORDERS.get(order, ORDERS["name"]))


def load_checks(lines: Sequence[Line]) -> None:
    checks = Check.objects.in_bulk([line.work.pk for line in lines])
    for line in lines:
        line.check = checks.get(line.work.pk)
