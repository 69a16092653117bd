"""What a user waits for on a served site, and how fast a command starts: python -m benchmarks.browser"""

import os
import shutil
import time
from datetime import datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path
from playwright.sync_api import Page, sync_playwright

from benchmarks.corpus import write_theses
from tests.helpers import RIVER, RIVER_REWORDED
from tests.live import Site
from tests.servers import wait_for

RUNS = 7


def submit_to_report(site: Site, page: Page) -> float:
    """From the click to the loaded report. The text is short and known, so the check itself is a few milliseconds."""
    page.goto(f"{site.url}/paste/")
    page.fill("[name=text]", RIVER_REWORDED)
    began = time.perf_counter()
    page.get_by_role("button", name="Start the check").dispatch_event("click")
    page.wait_for_url("**/report*/**")
    return time.perf_counter() - began


def behind_a_batch(site: Site, page: Page) -> tuple[float, float]:
    """The same while another user's batch runs, and the time that one document of the batch takes."""
    site.python(
        "from checker.checks.submit import *\nfrom files.readers.archives import walk\nfrom pathlib import Path\n"
        f"texts = [m.data.decode() for m in walk([Path({str(site.folder / 'batch')!r})])]\n"
        "works = [Work('a.txt', text[at : at + 3000].encode()) for text in texts for at in range(0, 30000, 3000)]\n"
        "submit(owner=User.objects.get(username='teacher'), works=works, options=Options([1]))"
    )
    waited = median(submit_to_report(site, page) for _ in range(RUNS))
    rows = site.query("SELECT finished FROM checker_check WHERE batch_id = 1 AND finished IS NOT NULL ORDER BY 1")
    first, last = (datetime.fromisoformat(str(row[0])) for row in (rows[0], rows[-1]))
    return waited, (last - first).total_seconds() / (len(rows) - 1)


def command_start(site: Site) -> float:
    began = time.perf_counter()
    site.run("read_document", site.folder / "river.txt")
    return time.perf_counter() - began


def measure() -> dict[str, float]:
    os.environ.setdefault("DUIZHAO_MODEL_CACHE", str(user_cache_path("duizhao-tests")))
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Site(folder)
        Path(folder, "river.txt").write_text(RIVER, "utf-8")
        write_theses(site.folder / "corpus", range(100))
        write_theses(site.folder / "batch", range(100, 200))
        site.run("migrate")
        site.run("import_corpus", site.folder / "river.txt", site.folder / "corpus")
        site.add_users(student="member", teacher="member")
        figures = {"read_document from a cold start, s": median(command_start(site) for _ in range(RUNS))}
        try:
            site.serve()
            wait_for(lambda: site.query("SELECT 1 FROM checker_worker WHERE device <> ''"))
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="en")
            site.sign_in(page, "student")
            figures["click to report, idle site, s"] = median(submit_to_report(site, page) for _ in range(RUNS))
            waited, each = behind_a_batch(site, page)
        finally:
            site.stop()
    return figures | {"click to report, during a batch of 1,000, s": waited, "one document of that batch, s": each}


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:,.2f}")
