"""The one-time link with which a new site gets its first administrator."""

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac


def needs_administrator() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def first_administrator_path() -> str | None:
    """None once the site has an administrator."""
    return reverse("first_administrator", args=[_token()]) if needs_administrator() else None


def link_is_live(token: str) -> bool:
    return constant_time_compare(token, _token()) and needs_administrator()


def _token() -> str:
    # Derived from the secret key, so that every process and host agrees on it with nothing stored.
    return salted_hmac(__name__, "first administrator", algorithm="sha256").hexdigest()[:40]
