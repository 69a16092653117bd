"""Import and check speed beside the usual sentence-transformers recipe: python -m benchmarks.yardstick"""

import json
import subprocess
import sys
from importlib.util import find_spec

from benchmarks.commands import SHARED, Site, characters, new_site, typical
from benchmarks.corpus import THESIS

SAMPLE = 15_000  # Characters for the yardstick to import, and as many to check


def yardstick(site: Site) -> tuple[float, float]:
    """Its characters a second in importing and in checking, without the time to load its model."""
    papers = "".join(path.read_text("utf-8") for path in sorted(site.corpus.iterdir())[::200])
    folders = site.folder / "sample-corpus", site.folder / "sample-thesis"
    for folder, text in zip(folders, (papers, site.theses[0].read_text("utf-8")), strict=True):
        folder.mkdir()
        (folder / "sample.txt").write_text(text[:SAMPLE], "utf-8")
    peer = [sys.executable, str(SHARED / "peers.py"), "sbert", *map(str, folders)]
    seconds = json.loads(subprocess.run(peer, check=True, capture_output=True).stderr.splitlines()[-1])
    return SAMPLE / seconds["import_seconds"], SAMPLE / seconds["check_seconds"]


def measure() -> dict[str, float]:
    with new_site() as site:
        import_rate = characters(list(site.corpus.iterdir())) / site.import_seconds(site.corpus)
        check = site.check(site.theses)
        size = characters(site.theses) / len(site.theses)
        # Ten theses' length out of eight: two come again with their clauses reversed, which makes new sentences.
        texts = [path.read_text("utf-8") for path in site.theses]
        long = site.folder / "long.txt"
        long.write_text("\n".join([*texts, *(_reversed_clauses(text) for text in texts[:2])]), "utf-8")
        pairs = (["compare_documents", a, b, "--json"] for a, b in zip(site.theses[:4], site.theses[4:], strict=True))
        figures = {
            "import, characters/s": import_rate,
            f"check of {THESIS:,} characters with PDF, s": check.seconds,
            "check of ten times the length, x the time": site.check([long]).seconds / check.seconds,
            "compare_documents of two theses, s": typical(site.run(*pairs)[1:]).seconds,
        }
        if not (SHARED.exists() and find_spec("sentence_transformers")):
            print(f"The yardstick needs {SHARED} and the package sentence-transformers.", file=sys.stderr)
            return figures
        their_import, their_check = yardstick(site)
        return figures | {
            "yardstick import, characters/s": their_import,
            "yardstick check, characters/s": their_check,
            "import, x the yardstick": import_rate / their_import,
            "check, x the yardstick": size / check.seconds / their_check,
        }


def _reversed_clauses(text: str) -> str:
    return "，".join(reversed(text.split("，")))


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:,.2f}")
