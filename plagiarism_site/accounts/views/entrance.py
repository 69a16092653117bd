"""The ways in: signing in, registering, and the one-time links."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from checker.models import Policy
from checker.roles import Role, set_role
from checker.throttle import Limit
from files import audit
from plagiarism_site.accounts import setup
from plagiarism_site.accounts.forms import NewPasswordForm, SignInForm, SignUpForm
from plagiarism_site.accounts.middleware import MUST_CHOOSE
from plagiarism_site.accounts.users import changing_accounts
from plagiarism_site.models import IssuedPassword
from plagiarism_site.security.addresses import client_address

REGISTRATIONS = Limit("registrations", 1000, minutes=60)


class SignIn(auth.LoginView):
    template_name = "accounts/login.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        site = {"needs_administrator": setup.needs_administrator(), "registration_open": _registration_open()}
        return super().get_context_data(**kwargs) | site

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        if hasattr(form.get_user(), "issued"):
            self.request.session[MUST_CHOOSE] = True
            return redirect(f"{reverse('choose_password')}?{urlencode({'next': self.get_success_url()})}")
        return response


class PasswordLink(auth.PasswordResetConfirmView):
    template_name = "accounts/password_link.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("login")

    def form_valid(self, form: Any) -> HttpResponse:
        IssuedPassword.objects.filter(user=form.user).delete()
        form.user.tokens.all().delete()
        audit.record(form.user, "password.reset", form.user.username)
        messages.success(self.request, _("Your password is changed."))
        return super().form_valid(form)


@login_not_required
def first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    if not setup.link_is_live(token):
        raise Http404
    form = SignUpForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/sign_up.html", {"form": form, "first": True})
    with changing_accounts():
        if not setup.needs_administrator():
            raise Http404
        user = form.save()
        set_role(user, Role.ADMINISTRATOR)
    return _welcome(request, user)


@login_not_required
def register(request: HttpRequest) -> HttpResponse:
    if not _registration_open():
        raise Http404
    if request.method == "POST":
        REGISTRATIONS.spend(client_address(request))
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        # The slow hash comes first, outside the lock. The name is checked again, in case of a double click.
        user = form.save(commit=False)
        with changing_accounts():
            if not User.objects.filter(username__iexact=user.username).exists():
                user.save()
                return _welcome(request, user)
        form.add_error("username", _("This username is taken."))
    return render(request, "accounts/sign_up.html", {"form": form})


def _registration_open() -> bool:
    return Policy.current().registration_open and not setup.needs_administrator()


def _welcome(request: HttpRequest, user: User) -> HttpResponse:
    audit.record(user, "user.create", user.username)
    login(request, user)
    return redirect("home")
