from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from checker.management.base import SiteCommand
from checker.matching.registry import register_folder
from models_ml.encoders import ModelError
from models_ml.encoders.hub import model_folder


class Command(SiteCommand):
    help = "Add a model to the admin panel, where it can be tried and activated."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", help="A folder that `train` wrote, or a model's name on the Hugging Face hub.")
        parser.add_argument("--name", help="What reports call it. By default, its folder's name or its hub name.")

    def handle(self, *args: Any, model: str, name: str | None, **options: Any) -> None:
        self.require_database()
        local = Path(model).is_dir()
        try:
            folder = Path(model).resolve() if local else model_folder(model)
        except ModelError as error:
            raise CommandError(str(error)) from error
        registered = register_folder(user=None, folder=folder, name=(name or (folder.name if local else model))[:100])
        self.stdout.write(f"Registered {registered}. A worker will prepare it; then activate it under Admin, Models.")
