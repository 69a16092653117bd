"""Changes to accounts, none of which may leave the site without an administrator."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import transaction
from django.db.models import Case, Exists, OuterRef, QuerySet, Value, When

from checker.models import Policy
from checker.operations.erasure import delete_user
from checker.roles import Role
from files.errors import UserError, gettext_noop

LAST_ADMINISTRATOR = gettext_noop("The site must keep one active administrator. Make somebody else one first.")
OWN_ACCOUNT = gettext_noop("You cannot delete your own account. Ask another administrator.")


@contextmanager
def changing_accounts() -> Iterator[None]:
    """A transaction that waits for every other of its kind, and is undone if it leaves no administrator."""
    with transaction.atomic():
        Policy.objects.select_for_update().get(pk=Policy.current().pk)
        yield
        if not User.objects.filter(is_superuser=True, is_active=True).exists():
            raise UserError(LAST_ADMINISTRATOR)


def remove_user(user: User, *, by: User) -> None:
    if user == by:
        raise UserError(OWN_ACCOUNT)
    with changing_accounts():
        delete_user(user, by=by)


def with_roles(users: QuerySet[User]) -> QuerySet[User]:
    """Each with its `role`, which `role_of` would take two queries a user to find."""
    reviews = User.user_permissions.through.objects.filter(user=OuterRef("pk"), permission__codename="add_assignment")
    return users.annotate(
        role=Case(
            When(is_superuser=True, then=Value(Role.ADMINISTRATOR)),
            When(Exists(reviews), then=Value(Role.REVIEWER)),
            default=Value(Role.MEMBER),
        )
    )


def find_user(username: str) -> User | None:
    """Whatever its case, since nobody remembers whether their student number was listed in capitals."""
    return User.objects.filter(username=username).first() or User.objects.filter(username__iexact=username).first()


def active_user(username: str) -> User:
    """For commands."""
    user = find_user(username)
    if not user or not user.is_active:
        raise CommandError(f"No active user is called {username!r}.")
    return user
