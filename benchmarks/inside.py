"""For the benchmarks that call the site's code in their own process."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import django
from django.core.management import call_command

from benchmarks.commands import MODEL_CACHE


def set_up_django(folder: str | Path) -> None:
    """On a migrated SQLite database in `folder/data`, which is where `tests.live.Site` looks too."""
    os.environ["DUIZHAO_MODEL_CACHE"] = str(MODEL_CACHE)
    os.environ.update(DUIZHAO_DATA_DIR=f"{folder}/data", DJANGO_SETTINGS_MODULE="plagiarism_site.settings")
    os.environ.pop("DATABASE_URL", None)
    django.setup()
    call_command("migrate", verbosity=0)


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The median of so many runs."""

    def once() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return median(once() for _ in range(runs))
