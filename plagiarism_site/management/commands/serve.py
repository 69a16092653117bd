import os
import socket
import sys
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connections

from checker.matching.in_use import active_model
from models_ml.encoders import ModelError, prepare
from plagiarism_site.accounts.setup import first_administrator_path
from plagiarism_site.supervisor import supervise


class Command(BaseCommand):
    help = "Run the web server and a worker until interrupted."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on (default: loopback).")
        parser.add_argument("--no-worker", action="store_true", help="Workers run elsewhere.")

    def handle(self, *, host: str, port: int, no_worker: bool, **_: Any) -> None:
        try:
            socket.create_server((host, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port} ({error}). Choose another with --port.") from error
        self.stdout.write("Preparing the database and the encoder. The first time, this takes a minute or more.")
        call_command("migrate", verbosity=0)
        commands = [_web_server(host, port)]
        if not no_worker:
            self.prepare_model()
            commands.append([sys.executable, "-m", "plagiarism_site.cli", "worker"])
        url = os.environ.setdefault("DUIZHAO_SITE_URL", f"http://127.0.0.1:{port}").rstrip("/")
        self.stdout.write(f"Duizhao is at {url}/ (Ctrl-C stops it)")
        if path := first_administrator_path():
            self.stdout.write(f"Create the first administrator with this one-time link:\n{url}{path}")
        self.stdout.flush()
        connections.close_all()
        supervise(commands)

    def prepare_model(self) -> None:
        """Here rather than in the worker, so that the download shows its progress."""
        try:
            prepare(active_model(), settings.MODEL_CACHE)
        except ModelError as error:
            self.stderr.write(f"{error}\nThe site will start, but checks will fail until the model is there.")


def _web_server(host: str, port: int) -> list[str]:
    options = [f"--bind={host}:{port}", "--workers=2", "--threads=8", "--graceful-timeout=2", "--log-level=warning"]
    return [sys.executable, "-m", "gunicorn", *options, "--preload", "plagiarism_site.wsgi"]
