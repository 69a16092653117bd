"""Time management commands on a throwaway site, in a process of their own, and report what they cost."""

import json
import os
import resource
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from benchmarks.corpus import write_theses

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared" / "bench"
MODEL_CACHE = Path(os.environ.get("DUIZHAO_MODEL_CACHE") or user_cache_path("duizhao-tests"))
Command = Sequence[object]  # A name and its arguments


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float  # Of the process itself, without the readers that it starts
    peak_megabytes: float  # Of the process so far, mapped files included


@dataclass(frozen=True)
class Site:
    """A migrated site, and `corpus` and `theses`: the shared benchmark's real papers, so that checks do real work."""

    folder: Path

    @property
    def corpus(self) -> Path:
        return self.folder / "scale" / "corpus"

    @property
    def theses(self) -> list[Path]:
        return sorted((self.folder / "scale" / "theses").iterdir())

    def run(self, *commands: Command) -> list[Cost]:
        """Run the commands one after another in a new process, as a worker would run its jobs."""
        environment = {**os.environ, "DUIZHAO_MODEL_CACHE": str(MODEL_CACHE)}
        environment |= {"DUIZHAO_DATA_DIR": str(self.folder / "data"), "DATABASE_URL": ""}
        arguments = [sys.executable, "-m", "benchmarks.commands", json.dumps(commands, default=str)]
        output = subprocess.check_output(arguments, cwd=ROOT, env=environment)
        return [Cost(*json.loads(line)) for line in output.splitlines()]

    def import_seconds(self, path: Path) -> float:
        """From the start of a new process until the sources are searchable."""
        began = time.perf_counter()
        self.run(["import_corpus", path])
        return time.perf_counter() - began

    def check(self, documents: Sequence[Path]) -> Cost:
        """The median cost of a check with its PDF, in a process warmed up on another document."""
        warm_up = self.folder / "warm-up.txt"
        warm_up.write_text(min(self.corpus.iterdir()).read_text("utf-8").replace("的", "之"), "utf-8")
        checks = (["check_documents", path, "--json", "--pdf", self.folder / "pdf"] for path in [warm_up, *documents])
        return typical(self.run(*checks)[1:])


def typical(costs: Sequence[Cost]) -> Cost:
    seconds, cpu_seconds = median(cost.seconds for cost in costs), median(cost.cpu_seconds for cost in costs)
    return Cost(seconds, cpu_seconds, costs[-1].peak_megabytes)


def characters(paths: Sequence[Path]) -> int:
    return sum(len(path.read_text("utf-8")) for path in paths)


def unpack(folder: Path, *names: str) -> None:
    for name in names:
        with tarfile.open(SHARED / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")


@contextmanager
def new_site() -> Iterator[Site]:
    with TemporaryDirectory(prefix="duizhao-bench-") as folder:
        site = Site(Path(folder))
        if SHARED.exists():
            unpack(site.folder, "scale")
        else:
            print(f"{SHARED} is absent, so made-up text stands in for real papers.", file=sys.stderr)
            write_theses(site.corpus, range(10**6, 10**6 + 300))
            write_theses(site.folder / "scale" / "theses", range(10**7, 10**7 + 8))
        site.run(["migrate"])
        yield site


def _delete_source(name: str) -> None:
    """As the library page does, and then as a worker does."""
    from checker.corpus.replica import replica
    from checker.corpus.sources import delete_sources
    from checker.models import Source

    if delete_sources(Source.objects.filter(name=name)) != 1:
        raise LookupError(name)
    replica().search(lambda _: None)


def main() -> None:
    import django
    from django.core.management import call_command

    os.environ["DJANGO_SETTINGS_MODULE"] = "plagiarism_site.settings"
    django.setup()
    for name, *arguments in json.loads(sys.argv[1]):
        began, cpu = time.perf_counter(), time.process_time()
        if name == "delete_source":
            _delete_source(*arguments)
        else:
            call_command(name, *arguments, stdout=StringIO(), stderr=StringIO())
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        print(json.dumps([time.perf_counter() - began, time.process_time() - cpu, peak]))


if __name__ == "__main__":
    main()
