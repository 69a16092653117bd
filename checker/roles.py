"""Administrators run the site, reviewers open assignments, and everyone else is a member."""

from django.contrib.auth.models import Permission, User
from django.db import models, transaction
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext_lazy as _

from files.web import only


class Role(models.TextChoices):
    MEMBER = "member", _("Member")
    REVIEWER = "reviewer", _("Reviewer")
    ADMINISTRATOR = "administrator", _("Administrator")


def is_administrator(user: User) -> bool:
    return user.is_superuser


def is_reviewer(user: User) -> bool:
    """True of administrators too."""
    return user.has_perm("checker.add_assignment")


def role_of(user: User) -> Role:
    return Role.ADMINISTRATOR if is_administrator(user) else Role.REVIEWER if is_reviewer(user) else Role.MEMBER


@transaction.atomic
def set_role(user: User, role: str) -> None:
    user.is_superuser = user.is_staff = role == Role.ADMINISTRATOR
    user.save(update_fields=["is_superuser", "is_staff"])
    review = Permission.objects.filter(content_type__app_label="checker", codename="add_assignment")
    user.user_permissions.set(review if role == Role.REVIEWER else [])


def context(request: HttpRequest) -> dict[str, object]:
    """Gives templates `is_reviewer`."""
    user = getattr(request, "user", None)
    return {"is_reviewer": SimpleLazyObject(lambda: isinstance(user, User) and is_reviewer(user))}


administrators_only = only(is_administrator)
reviewers_only = only(is_reviewer)
