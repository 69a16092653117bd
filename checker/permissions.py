"""Who may see what. Views fetch through these, so that a stranger gets 404."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from checker.models import Assignment, Batch, Check, Library
from checker.roles import is_administrator


def checkable_libraries(user: User) -> QuerySet[Library]:
    """Those that the user may check against, which shows matched excerpts and no more."""
    if is_administrator(user):
        return managed_libraries(user)
    granted = Library.objects.filter(groups__user=user).values("pk")
    return Library.objects.filter(Q(owner=user) | Q(owner=None) & (Q(everyone=True) | Q(pk__in=granted)))


def readable_libraries(user: User) -> QuerySet[Library]:
    """Those that the user may browse, search and download."""
    if is_administrator(user):
        return managed_libraries(user)
    return checkable_libraries(user).filter(Q(owner=user) | Q(readable=True, confidential=False))


def managed_libraries(user: User) -> QuerySet[Library]:
    """Those that the user may change. A private library is closed to administrators too."""
    return Library.objects.filter(Q(owner=user) | Q(owner=None) if is_administrator(user) else Q(owner=user))


def visible_checks(user: User) -> QuerySet[Check]:
    """The user's own, those handed in to them, and official ones of their work.

    A cross-check names and quotes classmates, so its authors do not see it.
    """
    of_their_work = Q(author=user, assignment__isnull=False) & ~Q(batch__cross=True)
    return Check.objects.filter(Q(owner=user) | Q(assignment__reviewer=user) | of_their_work)


def managed_checks(user: User) -> QuerySet[Check]:
    """Those that the user may cancel, retry or delete. An official check is its reviewer's to manage."""
    return Check.objects.filter(Q(owner=user, assignment=None) | Q(assignment__reviewer=user))


def get_check(user: User, pk: int) -> Check:
    return get_object_or_404(visible_checks(user), pk=pk)


def get_batch(user: User, pk: int) -> Batch:
    return get_object_or_404(Batch, owner=user, pk=pk)


def joined_assignments(user: User) -> QuerySet[Assignment]:
    """Those that the user may hand in to, or has work in."""
    grouped = Assignment.objects.filter(groups__user=user).values("pk")
    named = Assignment.objects.filter(members=user).values("pk")
    worked = Check.objects.filter(author=user, assignment__isnull=False).values("assignment")
    joined = Q(everyone=True) | Q(pk__in=grouped) | Q(pk__in=named) | Q(pk__in=worked)
    return Assignment.objects.filter(joined).exclude(reviewer=user)


def visible_assignments(user: User) -> QuerySet[Assignment]:
    return Assignment.objects.filter(reviewer=user) | joined_assignments(user)


def get_reviewed(user: User, pk: int) -> Assignment:
    """An assignment's work is closed to other reviewers, and to administrators until it is handed over to them."""
    return get_object_or_404(Assignment, reviewer=user, pk=pk)
