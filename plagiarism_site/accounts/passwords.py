"""Passwords that the site makes for others to hand over, and links for choosing a new one."""

import secrets
from collections.abc import Sequence

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from checker.models import Token
from plagiarism_site.models import IssuedPassword

# Nothing that looks like something else on paper. Sixteen of them hold 79 bits.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
# A slow hash makes up for the few bits in a password that a person chose, and would take ten minutes for a
# year's intake. Django rehashes at full strength on the first sign-in, and pads a wrong guess to the full time.
_ITERATIONS = 100

Handover = list[tuple[User, str]]


@transaction.atomic
def issue_passwords(users: Sequence[User]) -> Handover:
    """Give saved users a random password each, to be replaced at sign-in. Their sessions and tokens end."""
    hasher = PBKDF2PasswordHasher()
    handover = [(user, _random_password()) for user in users]
    for user, password in handover:
        user.password = hasher.encode(password, secrets.token_hex(16), _ITERATIONS)
    # As an upsert this is one plain statement, where `bulk_update` builds a CASE as long as the list.
    User.objects.bulk_create(users, update_conflicts=True, unique_fields=["id"], update_fields=["password"])
    IssuedPassword.objects.bulk_create((IssuedPassword(user=user) for user in users), ignore_conflicts=True)
    Token.objects.filter(user__in=users).delete()
    return handover


def password_path(user: User) -> str:
    """Where the user may choose a new password. The link dies once used, or after `PASSWORD_RESET_TIMEOUT`."""
    encoded = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_link", args=[encoded, default_token_generator.make_token(user)])


def _random_password() -> str:
    number, letters = secrets.randbelow(len(_ALPHABET) ** 16), ""
    for _ in range(16):
        number, digit = divmod(number, len(_ALPHABET))
        letters += _ALPHABET[digit]
    return "-".join(letters[at : at + 4] for at in range(0, 16, 4))
