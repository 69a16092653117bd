"""Turns the people of a class list into accounts and group members: all of them, or none."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import Group, Permission, User
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from checker.roles import Role
from files import audit
from plagiarism_site.accounts.class_lists import Person
from plagiarism_site.accounts.passwords import Handover, issue_passwords
from plagiarism_site.accounts.users import changing_accounts


@dataclass(frozen=True)
class Plan:
    """`known` maps a lower-case username to the account that its person has already."""

    new: list[Person]
    known: dict[str, User]
    problems: list[str]


class Conflict(Exception):
    """The accounts have changed since the list was looked over."""


def plan(people: Sequence[Person]) -> Plan:
    wanted = {person.username.lower(): person for person in reversed(people)}
    accounts = User.objects.annotate(lower=Lower("username")).filter(lower__in=wanted)
    # SQLite lowers ASCII only.
    exact = User.objects.filter(username__in=[each.username for each in wanted.values() if not each.username.isascii()])
    known = {user.username.lower(): user for user in (*accounts, *exact)}
    firsts = [(person, known.get(key)) for person in people if wanted[key := person.username.lower()] is person]
    message = _("The username %(username)s belongs to somebody else: %(name)s.")
    problems = [
        f"{person.place}: {message % {'username': user.username, 'name': user.first_name or user.username}}"
        for person, user in firsts
        if user and _bare(user.first_name) != _bare(person.name)
    ]
    return Plan([person for person, user in firsts if not user], known, problems)


def enrol(people: Sequence[Person], *, role: str, group: str, by: User) -> Handover:
    """Everyone joins their own group and `group`. Those who have an account keep its password and role."""
    with changing_accounts():
        planned = plan(people)
        if planned.problems:
            raise Conflict
        made = User.objects.bulk_create(
            User(username=person.username, first_name=person.name, email=person.email) for person in planned.new
        )
        if role == Role.REVIEWER:
            Permission.objects.get(content_type__app_label="checker", codename="add_assignment").user_set.add(*made)
        _join_groups(people, planned.known | {user.username.lower(): user for user in made}, group)
        audit.record(by, "user.import", f"+{len(made)} {group}".strip())
        return issue_passwords(made)


def _join_groups(people: Sequence[Person], accounts: dict[str, User], common: str) -> None:
    members: dict[str, list[User]] = {}
    for person in people:
        for name in filter(None, (person.group, common)):
            members.setdefault(name, []).append(accounts[person.username.lower()])
    for name, users in members.items():
        Group.objects.get_or_create(name=name)[0].user_set.add(*users)


def _bare(name: str) -> str:
    return "".join(name.split()).casefold()
