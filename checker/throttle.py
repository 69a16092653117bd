"""Rate limits. The counts are in the database, so they hold across processes and hosts."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from checker.models import Tally
from files.errors import UserError, gettext_noop

TOO_OFTEN = gettext_noop("Too many requests in a short time. Try again in %(minutes)s min.")
READ_ONLY_METHODS = ("GET", "HEAD", "OPTIONS")


class Throttled(UserError):
    def __init__(self, seconds: int) -> None:
        super().__init__(TOO_OFTEN, minutes=math.ceil(seconds / 60))
        self.seconds = seconds


@dataclass(frozen=True)
class Limit:
    """At most so many times in a period, which begins with the first."""

    name: str
    most: int
    minutes: int

    def spend(self, who: object) -> None:
        """Count one more, or raise `Throttled`."""
        key, now = self._key(who), timezone.now()
        with_room = Tally.objects.filter(key=key, until__gt=now, count__lt=self.most)
        if with_room.update(count=F("count") + 1):
            return
        Tally.objects.filter(until__lte=now).delete()
        fresh = {"count": 1, "until": now + timedelta(minutes=self.minutes)}
        tally, begun = Tally.objects.get_or_create(key=key, defaults=fresh)
        # Another process may have begun the period since the first try.
        if not begun and not with_room.update(count=F("count") + 1):
            raise Throttled(max(1, math.ceil((tally.until - now).total_seconds())))

    def refund(self, who: object) -> None:
        Tally.objects.filter(key=self._key(who), count__gt=0).update(count=F("count") - 1)

    def _key(self, who: object) -> str:
        # Keyed, since people type their password into the username box.
        return salted_hmac(self.name, ascii(who), algorithm="sha256").hexdigest()


def count_change(user: User, *, submission: bool) -> None:
    """A submission queues work. Other changes are cheap, and a folder of files comes as thousands of them."""
    most = settings.SUBMISSION_LIMIT
    limit = Limit("submissions", most, minutes=10) if submission else Limit("changes", 30 * most, minutes=10)
    limit.spend(user.pk)
