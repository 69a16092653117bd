from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandParser

from files import audit
from plagiarism_site.accounts.passwords import password_path
from plagiarism_site.accounts.setup import first_administrator_path
from plagiarism_site.accounts.users import active_user


class Command(BaseCommand):
    help = "Print a one-time link for choosing a new password: for one user, or for each administrator."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?")

    def handle(self, *, username: str | None, **_: Any) -> None:
        if not username and (path := first_administrator_path()):
            self.stdout.write(f"Create the first administrator at {settings.SITE_URL}{path}")
            return
        administrators = User.objects.filter(is_superuser=True, is_active=True).order_by("username")
        for user in [active_user(username)] if username else administrators:
            audit.record(None, "password.link", user.username)
            self.stdout.write(f"{user.username}\t{settings.SITE_URL}{password_path(user)}")
