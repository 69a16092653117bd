"""Who hands in to an assignment, and whose an uploaded file is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from checker.models import Assignment
from files.errors import UserError, gettext_noop
from files.readers.archives import path_parts

NOT_ON_ROSTER = gettext_noop("“%(name)s” is not among those who may hand in to this assignment.")
HAS_ACCOUNT = gettext_noop(
    "“%(name)s” is the name of a member. Choose them from the list or, for someone else, add something to the name."
)
TOO_LONG = gettext_noop("A name has at most %(most)s characters.")
LONGEST_NAME = 200

Author = User | str  # An account, or the name that the reviewer gave to someone who has none.

_CHOSEN = re.compile(r".* \[(?P<username>[^\[\] ]+)\]")
_TOKEN = re.compile(r"[a-z0-9]+")


def roster(assignment: Assignment) -> QuerySet[User]:
    """Those whose work is expected."""
    grouped = User.objects.filter(groups__in=assignment.groups.all()).values("pk")
    return _active(assignment).filter(Q(pk__in=grouped) | Q(pk__in=assignment.members.values("pk")))


def eligible(assignment: Assignment) -> QuerySet[User]:
    return _active(assignment) if assignment.everyone else roster(assignment)


def _active(assignment: Assignment) -> QuerySet[User]:
    """Never the reviewer, who could dismiss the matches in their own work."""
    return User.objects.filter(is_active=True).exclude(pk=assignment.reviewer_id).order_by("username")


def entry(user: User) -> str:
    """How an account is written in a box that says whose work something is."""
    return f"{user.first_name or user.username} [{user.username}]"


class Directory:
    """Reads what a reviewer typed, and suggests what to type."""

    def __init__(self, users: Iterable[User]) -> None:
        self.accounts = {user.username: user for user in users}
        self.by_name: dict[str, list[User]] = defaultdict(list)
        for user in self.accounts.values():
            if len(user.first_name) > 1:
                self.by_name[user.first_name.casefold()].append(user)
        self._folded = {username.casefold(): user for username, user in self.accounts.items()}
        self._lengths = {len(name) for name in self.by_name}

    def author(self, typed: str) -> Author:
        """A display name alone never selects an account: two people may share one."""
        typed = " ".join(typed.replace("\0", "").split())
        chosen = _CHOSEN.fullmatch(typed)
        if user := self.accounts.get(chosen["username"] if chosen else typed):
            return user
        if chosen:
            raise UserError(NOT_ON_ROSTER, name=typed)
        if typed.casefold() in self.by_name:
            raise UserError(HAS_ACCOUNT, name=typed)
        if len(typed) > LONGEST_NAME:
            raise UserError(TOO_LONG, most=LONGEST_NAME)
        return typed

    def suggestions(self, paths: Sequence[str]) -> list[str]:
        """For the reviewer to confirm; blank where a path fits nobody, or more than one.

        Where the class has no accounts, the folders or files lend their names.
        """
        inner = without_common_folders(paths)
        if not self.accounts:
            return [name[-LONGEST_NAME:] for name in telling_parts(inner)]
        return [entry(user) if (user := self._named_in(path.casefold())) else "" for path in inner]

    def _named_in(self, path: str) -> User | None:
        pieces = {*_TOKEN.findall(path), *path.split("/"), PurePosixPath(path).stem}
        by_username = {self._folded[piece] for piece in pieces if piece in self._folded}
        names = {path[at : at + size] for size in self._lengths for at in range(len(path))} & self.by_name.keys()
        whole = [name for name in names if not any(name in longer for longer in names - {name})]
        by_name = {user for name in whole for user in self.by_name[name]}
        found = by_username & by_name if by_username and by_name else by_username | by_name
        return found.pop() if len(found) == 1 else None


def without_common_folders(paths: Sequence[str]) -> list[str]:
    split = [path_parts(path) or [path] for path in paths]
    common = 0
    while len(split) > 1 and all(len(parts) > common + 1 and parts[common] == split[0][common] for parts in split):
        common += 1
    return ["/".join(parts[common:]) for parts in split]


def telling_parts(paths: Sequence[str]) -> list[str]:
    """What tells each path from the others: its folder, or else its file's name, or else all of it."""
    pure = [PurePosixPath(path) for path in paths]
    folders = Counter(path.parent.name.removesuffix(".zip") for path in pure)
    stems = Counter(path.stem for path in pure)

    def telling(path: PurePosixPath) -> str:
        folder = path.parent.name.removesuffix(".zip")
        if folder and folders[folder] == 1 and (stems[path.stem] > 1 or len(folders) == len(pure)):
            return folder
        return path.stem if stems[path.stem] == 1 and path.stem not in folders else str(path)

    return [telling(path) for path in pure]
