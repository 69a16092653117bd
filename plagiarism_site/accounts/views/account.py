"""A user's own account: password and API tokens."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from checker.api.tokens import create_token, revoke_token
from checker.roles import role_of
from checker.throttle import Limit
from files import audit
from files.web import Request
from plagiarism_site.accounts.forms import ChangePasswordForm, NewPasswordForm, TokenForm
from plagiarism_site.accounts.middleware import MUST_CHOOSE
from plagiarism_site.models import IssuedPassword

# The form tells whether the old password was right, so it is a place to guess at one.
PASSWORD_CHANGES = Limit("password changes", 20, minutes=15)


def account(request: Request) -> HttpResponse:
    return _page(request)


@require_POST
def change_password(request: Request) -> HttpResponse:
    PASSWORD_CHANGES.spend(request.user.pk)
    form = ChangePasswordForm(request.user, request.POST)
    if not form.is_valid():
        return _page(request, password_form=form)
    _save_password(request, form)
    return redirect("account")


def choose_password(request: Request) -> HttpResponse:
    """Asks for no old password, so it is only for one who has just signed in with an issued one."""
    if not request.session.get(MUST_CHOOSE):
        return redirect("account")
    form = NewPasswordForm(request.user, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/choose_password.html", {"form": form})
    _save_password(request, form)
    wanted = request.GET.get("next", "")
    return redirect(wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "home")


@require_POST
def add_token(request: Request) -> HttpResponse:
    form = TokenForm(request.POST)
    if not form.is_valid():
        return _page(request, token_form=form)
    return _page(request, secret=create_token(request.user, form.cleaned_data["name"]))


@require_POST
def remove_token(request: Request, pk: int) -> HttpResponse:
    revoke_token(get_object_or_404(request.user.tokens, pk=pk))
    messages.success(request, _("The token is revoked."))
    return redirect("account")


def _save_password(request: Request, form: NewPasswordForm) -> None:
    form.save()
    IssuedPassword.objects.filter(user=request.user).delete()
    request.session.pop(MUST_CHOOSE, None)
    update_session_auth_hash(request, request.user)
    audit.record(request.user, "password.change", request.user.username)
    messages.success(request, _("Your password is changed."))


def _page(request: Request, **context: Any) -> HttpResponse:
    usual = {
        "role": role_of(request.user).label,
        "groups": request.user.groups.order_by("name"),
        "tokens": request.user.tokens.order_by("-pk"),
        "password_form": ChangePasswordForm(request.user),
        "token_form": TokenForm(),
    }
    return render(request, "accounts/account.html", usual | context)
