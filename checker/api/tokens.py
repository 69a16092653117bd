"""Makes and recognises API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils import timezone

from checker.models import Token
from files import audit


def create_token(user: User, name: str) -> str:
    """Gives the secret, which cannot be had again."""
    secret = f"dz_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(user=user, name=name[:100], digest=_digest(secret))
    audit.record(user, "token.create", token.name)
    return secret


def revoke_token(token: Token) -> None:
    token.delete()
    audit.record(token.user, "token.revoke", token.name)


def bearer_of(request: HttpRequest) -> User | None:
    """The active user whose token the request carries."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    tokens = Token.objects.filter(digest=_digest(secret.strip()), user__is_active=True).select_related("user")
    if scheme.lower() != "bearer" or not (token := tokens.first()):
        return None
    now = timezone.now()
    # Seldom, so that reading takes no write lock.
    if not token.used or now - token.used > timedelta(hours=1):
        Token.objects.filter(pk=token.pk).update(used=now)
    return token.user


def _digest(secret: str) -> str:
    # 256 random bits need no salt and no slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
