import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from models_ml.encoders import ModelError


class Command(BaseCommand):
    help = "Write a model as ONNX for use in other programs, and check the result against the original."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", help="a model's folder, or its name on the Hugging Face hub")
        parser.add_argument("output", type=Path, help="the folder to make")
        parser.add_argument("--int8", action="store_true", help="quantise the weights, for speed on a CPU")

    def handle(self, *args: Any, model: str, output: Path, int8: bool, **options: Any) -> None:
        from models_ml.encoders.portable import export_portable

        precision = "int8" if int8 else "float"
        try:
            agreement = export_portable(model, output, precision)
        except (ModelError, OSError) as error:
            raise CommandError(str(error)) from error
        self.stdout.write(json.dumps({"output": str(output), "precision": precision, **agreement}, ensure_ascii=False))
