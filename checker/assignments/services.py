"""Opens, changes, hands over and deletes assignments. The caller has made sure that the user may."""

from collections.abc import Collection

from django.contrib.auth.models import Group, User
from django.db import transaction

from checker.assignments.handing_in import check_again
from checker.assignments.staging import discard_staged
from checker.assignments.standing import hand_ins
from checker.checks.manage import delete_checks
from checker.models import Assignment, Check
from checker.roles import is_reviewer
from files import audit
from files.errors import UserError, gettext_noop

NOT_A_REVIEWER = gettext_noop("Only an active reviewer or administrator can take over an assignment.")
OWN_WORK = gettext_noop("This user has work in the assignment, so they cannot review it.")

DESCRIPTION = ["title", "instructions", "everyone", "due"]
SETTINGS = ["libraries", "sensitivity", "sections", "template"]


def save_assignment(assignment: Assignment, *, groups: Collection[Group], members: Collection[User]) -> int:
    """Create or change it, and give the number of documents that are being checked again.

    All the figures in a class's list must rest on the same settings, so a change to those reruns the latest work.
    """
    before = Assignment.objects.filter(pk=assignment.pk).first()
    with transaction.atomic():
        assignment.save(update_fields=[*DESCRIPTION, *SETTINGS, "template_name"] if before else None)
        assignment.groups.set(groups)
        assignment.members.set(members)
        _record(assignment.reviewer, "assignment.edit" if before else "assignment.create", assignment)
        if before and any(_setting(before, name) != _setting(assignment, name) for name in SETTINGS):
            return check_again(assignment)
    return 0


def _setting(assignment: Assignment, name: str) -> object:
    value = getattr(assignment, name)
    return set(value) if isinstance(value, list) else value


def set_open(assignment: Assignment, is_open: bool, *, by: User) -> None:
    """Opening it drops a deadline that has passed."""
    assignment.closed = not is_open
    if is_open and not assignment.is_open:
        assignment.due = None
    assignment.save(update_fields=["closed", "due"])
    _record(by, "assignment.open" if is_open else "assignment.close", assignment)


@transaction.atomic
def delete_assignment(assignment: Assignment, *, by: User) -> None:
    """With all its work and reports."""
    delete_checks(assignment.checks.all())
    assignment.batches.all().delete()
    discard_staged(assignment.staged.all())
    _record(by, "assignment.delete", assignment)
    assignment.delete()


def hand_over(assignment: Assignment, reviewer: User, *, by: User) -> None:
    if not reviewer.is_active or not is_reviewer(reviewer):
        raise UserError(NOT_A_REVIEWER)
    if hand_ins(assignment).filter(author=reviewer).exists():
        raise UserError(OWN_WORK)
    _transfer(assignment, reviewer, by)


@transaction.atomic
def release(user: User, *, heir: User) -> None:
    """Make way for deleting a user: official checks of their work go, and their assignments pass on, closed."""
    delete_checks(Check.objects.filter(author=user, assignment__isnull=False))
    for assignment in Assignment.objects.filter(reviewer=user):
        set_open(assignment, False, by=heir)
        _transfer(assignment, heir, heir)


@transaction.atomic
def _transfer(assignment: Assignment, reviewer: User, by: User) -> None:
    """What the former reviewer uploaded or cross-checked goes along, so that they keep no way in."""
    assignment.checks.filter(owner=assignment.reviewer).update(owner=reviewer)
    assignment.batches.update(owner=reviewer)
    note = f", from {assignment.reviewer.username} to {reviewer.username}"
    assignment.reviewer = reviewer
    assignment.save(update_fields=["reviewer"])
    _record(by, "assignment.hand_over", assignment, note)


def _record(user: User, action: str, assignment: Assignment, note: str = "") -> None:
    audit.record(user, action, f"assignment {assignment.pk} {assignment.title[:100]}{note}")
