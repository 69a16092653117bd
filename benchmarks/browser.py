"""What a user waits for, on an idle site and behind others' work: python -m benchmarks.browser"""

import shutil
import time
from datetime import datetime
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.corpus import thesis, write_theses
from benchmarks.served import served
from tests.live import Site
from tests.texts import RIVER, RIVER_REWORDED

RUNS = 5


def fill(site: Site) -> None:
    corpus = write_theses(site.folder / "corpus", range(100))
    (corpus / "river.txt").write_text(RIVER, "utf-8")
    site.run("import_corpus", corpus)
    site.add_users(student="member")


def submit_batch() -> None:
    """Runs inside the site: 1,000 essays of 3,000 characters."""
    from django.contrib.auth.models import User

    from checker.checks.submit import Options, Work, submit

    texts = [thesis(seed) for seed in range(100, 200)]
    works = [Work("essay.txt", text[at : at + 3000].encode()) for text in texts for at in range(0, 30_000, 3000)]
    submit(owner=User.objects.get(username="administrator"), works=works, options=Options([1]))


def upload_sources() -> None:
    """Runs inside the site: 1,500 theses, in place of the batch."""
    from checker.checks.manage import cancel_checks
    from checker.corpus.uploads import add_uploads
    from checker.models import Check, Library
    from files.readers.archives import Member

    cancel_checks(Check.objects.all())
    add_uploads(Library.objects.get(), (Member(f"{n}.txt", thesis(n).encode()) for n in range(200, 1700)))


def click_to_report(site: Site, page: Page) -> float:
    """Until the report has loaded. The text is short and known, so the check itself takes a few milliseconds."""
    page.goto(f"{site.url}/paste/")
    page.fill("[name=text]", RIVER_REWORDED)
    began = time.perf_counter()
    page.get_by_role("button", name="Start the check").dispatch_event("click")
    page.wait_for_url("**/report*/**")
    return time.perf_counter() - began


def while_busy(site: Site, page: Page, lane: str) -> float:
    """The median of those runs that ended before the lane's work did."""
    times = []
    for _ in range(RUNS):
        seconds = click_to_report(site, page)
        if site.query(f"SELECT 1 FROM checker_job WHERE lane LIKE '{lane}:%'"):
            times.append(seconds)
    return median(times)


def batch_pace(site: Site) -> float:
    rows = site.query("SELECT finished FROM checker_check WHERE batch_id = 1 AND state = 'done' ORDER BY 1")
    first, last = (datetime.fromisoformat(str(row[0])) for row in (rows[0], rows[-1]))
    return (last - first).total_seconds() / (len(rows) - 1)


def measure() -> dict[str, float]:
    with served(fill) as site, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="en")
        site.sign_in(page, "student")
        figures = {"Click to report, idle site (s)": median(click_to_report(site, page) for _ in range(RUNS))}
        site.python("from benchmarks.browser import submit_batch; submit_batch()")
        figures["Click to report, during a batch of 1,000 (s)"] = while_busy(site, page, "batch")
        figures["One document of that batch (s)"] = batch_pace(site)
        site.python("from benchmarks.browser import upload_sources; upload_sources()")
        return figures | {"Click to report, during an import of 1,500 theses (s)": while_busy(site, page, "import")}


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:,.2f}")
