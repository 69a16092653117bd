import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils.module_loading import import_string

from models_ml.encoders import ModelError, load_encoder
from models_ml.errors import InputError

PAIRS_AT_ONCE = 2048


class Command(BaseCommand):
    help = "Score each line of a pair file, text<tab>text[<tab>label], and print JSON lines."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="TSV, CSV or JSON Lines")
        parser.add_argument("--model", metavar="NAME_OR_FOLDER", help="default: the site's active model")

    def handle(self, *args: Any, file: Path, model: str | None, **options: Any) -> None:
        from models_ml.distances import similarity
        from models_ml.pairs import read_pairs
        from models_ml.progress import progress_bar

        try:
            pairs = read_pairs(file, labelled=False)
            model = model or import_string(settings.ACTIVE_MODEL)()
            encoder = load_encoder(model, settings.MODEL_CACHE, device=settings.DEVICE)
        except (InputError, ModelError) as error:
            raise CommandError(str(error)) from error
        for start in progress_bar(range(0, len(pairs), PAIRS_AT_ONCE), "Scoring"):
            chunk = pairs[start : start + PAIRS_AT_ONCE]
            vectors = encoder.encode([text for pair in chunk for text in (pair.a, pair.b)])
            for pair, a, b in zip(chunk, vectors[::2], vectors[1::2], strict=True):
                label = {} if pair.label is None else {"label": pair.label}
                self.stdout.write(json.dumps(asdict(similarity(a, b)) | label))
