"""What a growing corpus costs: python -m benchmarks.scale [CHARACTERS], such as 1e9. The default is 90 million."""

import shutil
import sys
from pathlib import Path

from benchmarks.commands import Cost, Site, characters, new_site, typical
from benchmarks.corpus import THESIS, write_theses

_STEP = 3_000  # Theses on the disk at once


def grow(site: Site, count: int) -> list[Cost]:
    costs = []
    for first in range(0, count, _STEP):
        folder = write_theses(site.folder / "made", range(first, min(first + _STEP, count)))
        costs += site.run(["import_corpus", folder])
        shutil.rmtree(folder)
    return costs


def _bytes(folder: Path, pattern: str) -> int:
    return sum(path.stat().st_size for path in folder.glob(pattern))


def measure(goal: int = 90_000_000) -> dict[str, float]:
    with new_site() as site:
        site.run(["import_corpus", site.corpus])
        small = site.check(site.theses)
        real = characters(list(site.corpus.iterdir()))
        count = (goal - real) // THESIS
        imports = grow(site, count)
        large = site.check(site.theses)
        size = real + count * THESIS
        index, database = _bytes(site.folder, "data/cache/index/*"), _bytes(site.folder, "data/*.sqlite3*")

        # The first addition opens the index. The deletions fall in full segments.
        additions = [["import_corpus", path] for path in site.theses[:4]]
        deletions = [["delete_source", f"made-{count * quarter // 4}.txt"] for quarter in range(3)]
        opening, *changes = site.run(*additions, *deletions)
    return {
        "corpus, million characters": size / 1e6,
        "import, characters/s": count * THESIS / sum(cost.seconds for cost in imports),
        "import without the readers, CPU s": sum(cost.cpu_seconds for cost in imports),
        "import's peak memory, MB": max(cost.peak_megabytes for cost in imports),
        f"check with PDF at {real / 1e6:.0f} million, s": small.seconds,
        f"check with PDF at {real / 1e6:.0f} million, CPU s": small.cpu_seconds,
        "check with PDF, s": large.seconds,
        "check with PDF, CPU s": large.cpu_seconds,
        "growth of check time, x": large.seconds / small.seconds,
        "checking's peak memory, MB": large.peak_megabytes,
        "index, bytes a character": index / size,
        "database, bytes a character": database / size,
        "opening the index and adding one source, s": opening.seconds,
        "adding one source, s": typical(changes[:3]).seconds,
        "deleting one source, s": typical(changes[3:]).seconds,
    }


if __name__ == "__main__":
    for label, figure in measure(*(int(float(size)) for size in sys.argv[1:])).items():
        print(f"{label}: {figure:,.2f}")
