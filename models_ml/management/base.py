"""What the training commands share. Heavy libraries are imported inside `handle`, so that `--help` is quick."""

from __future__ import annotations

import math
from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from django.utils.module_loading import import_string

from models_ml.encoders import ModelError
from models_ml.errors import InputError

if TYPE_CHECKING:
    from models_ml.matchers.loading import Models
    from models_ml.pairs import Pair

SIMILAR_FROM_HELP = "the lowest label that counts as similar (default: the middle of the labels' range)"


class ModelCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        """Files and matchers may follow options, which argparse otherwise refuses."""
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (InputError, ModelError) as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"A file could not be read or written: {error}") from error
        except DatabaseError as error:
            raise CommandError(f"The site's database cannot be read ({error}). Has migrate been run?") from error


def site_models(device: str | None = None) -> Models:
    from models_ml.matchers.loading import Models

    return Models(import_string(settings.ACTIVE_MODEL), settings.MODEL_CACHE, device or settings.DEVICE)


def read_all(paths: Sequence[Path] | None, *, labelled: bool = True) -> list[Pair]:
    from models_ml.pairs import read_pairs

    return [pair for path in paths or () for pair in read_pairs(Path(path), labelled=labelled)]


def between(kind: Callable[[str], float], low: float, high: float = math.inf) -> Callable[[str], float]:
    """An argument type for a finite number in this range."""

    def number(text: str) -> float:
        if not (low <= (value := kind(text)) <= high and math.isfinite(value)):
            raise ArgumentTypeError(f"must be {f'at least {low}' if high == math.inf else f'from {low} to {high}'}")
        return value

    return number
