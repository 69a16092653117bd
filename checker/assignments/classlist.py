"""The reviewer's list: everyone's latest figures, and who has yet to hand in."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Max, QuerySet

from checker.assignments.roster import roster
from checker.assignments.standing import AuthorKey, HandIn, Standing, hand_ins, latest_cross_check, standings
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


Crossed = tuple[int | None, float | None, float | None]
NOT_CROSSED: Crossed = (None, None, None)

ORDERS = {
    "name": lambda line: (line.username or line.name, line.work.pk),
    # Those that failed need a look as much as the highest.
    "ratio": lambda line: (line.work.usable, -(line.ratio or 0), line.username or line.name),
    "class": lambda line: (-(line.cross_ratio or 0), line.username or line.name),
    "time": lambda line: -line.work.created.timestamp(),
}


class ClassList:
    def __init__(self, assignment: Assignment) -> None:
        self.cross = latest_cross_check(assignment)
        copies = self.cross.checks.all() if self.cross else Check.objects.none()
        by_author = standings(hand_ins(assignment))
        self.authors = len(by_author)
        self.lines = _lines(assignment, by_author, copies)
        self.ratios = [line.ratio for line in self.lines if line.ratio is not None]
        self.missing = [person for pk, person in _people(roster(assignment)).items() if (pk, "") not in by_author]
        self.cross_running = copies.filter(state__in=Check.UNFINISHED).exists()
        self.running = self.cross_running or any(line.work.state in Check.UNFINISHED for line in self.lines)
        newest = copies.aggregate(newest=Max("pk"))["newest"]
        self.since_cross = sum(line.work.usable and line.work.pk > newest for line in self.lines) if newest else 0

    @property
    def highest_within(self) -> float | None:
        return max((line.cross_ratio for line in self.lines if line.cross_ratio is not None), default=None)

    @property
    def highest(self) -> float | None:
        return max(self.ratios, default=None)

    def found(self, query: str, order: str) -> list[Line]:
        lines = [line for line in self.lines if query.casefold() in f"{line.name} {line.username}".casefold()]
        return sorted(lines, key=ORDERS.get(order, ORDERS["name"]))


def _people(users: QuerySet[User]) -> dict[int | None, tuple[str, str]]:
    """Each one's name and username."""
    return {
        pk: (name or username, username) for pk, name, username in users.values_list("pk", "first_name", "username")
    }


def _lines(assignment: Assignment, by_author: dict[AuthorKey, Standing], copies: QuerySet[Check]) -> list[Line]:
    people = _people(User.objects.filter(pk__in=hand_ins(assignment).values("author")))
    rows = copies.values_list("author", "author_name", "sha256", "pk", "batch_ratio", "reviewed_ratio")
    crossed: dict[tuple[int | None, str, str], Crossed] = {row[:3]: row[3:] for row in rows}
    lines = []
    for (account, given), standing in by_author.items():
        name, username = people.get(account, (given, ""))
        for work in standing.counting:
            lines.append(Line(name, username, work, standing, *crossed.get((account, given, work.sha256), NOT_CROSSED)))
    return lines


def load_checks(lines: Sequence[Line]) -> None:
    checks = Check.objects.in_bulk([line.work.pk for line in lines])
    for line in lines:
        line.check = checks.get(line.work.pk)
