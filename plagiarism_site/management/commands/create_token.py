from typing import Any

from django.core.management import BaseCommand, CommandParser

from checker.api.tokens import create_token
from plagiarism_site.accounts.users import active_user


class Command(BaseCommand):
    help = "Print a new API token for a user, who can revoke it on their account page."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--name", default="create_token", help="What the token is for.")

    def handle(self, *, username: str, name: str, **_: Any) -> None:
        self.stdout.write(create_token(active_user(username), name))
