"""The viewer and the downloads, on generated results: python -m benchmarks.reports"""

import json
import shutil
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.corpus import THESIS, thesis
from benchmarks.inside import seconds, set_up_django
from tests.documents import make_docx

# Characters, and matches in them.
USUAL, LONG, LONGEST = (30_000, 100), (200_000, 1_000), (2_000_000, 10_000)


def text_of(characters: int) -> str:
    return "".join(thesis(seed) for seed in range(characters // THESIS + 1))[:characters]


def downloads() -> dict[str, float]:
    from django.contrib.auth.models import User

    from checker.models import Check
    from checker.reports import downloads, pdf, word
    from checker.reports.edition import Edition
    from files.readers.formats import read
    from tests.reports.results import spread, stored

    figures = {}
    for (characters, matches), runs in ((USUAL, 5), (LONG, 3), (LONGEST, 1)):
        result = spread(text_of(characters), matches)
        for kind in ("summary", "full", "side-by-side") if runs == 5 else ("full",):
            figures[f"{kind} PDF, {characters:,} characters, s"] = seconds(partial(pdf.render, result, kind), runs)
    for characters, matches in (USUAL, LONG):
        data = make_docx(text_of(characters))
        edition = Edition(spread(read(data).text, matches))
        figures[f"marked .docx, {characters:,} characters, s"] = seconds(partial(word.annotated, edition, data))
    user, essay = User.objects.get(), spread(text_of(3_000), 10)
    checks = Check.objects.filter(pk__in=[stored(user, essay).pk for _ in range(200)])
    figures["Excel sheet of 200 essays, s"] = seconds(lambda: downloads.excel_response(checks, user, "all"), 1)
    figures["zip of their PDFs, s"] = seconds(lambda: downloads.pdfs_response(checks, user, "all").getvalue(), 1)
    return figures


def viewer(folder: str) -> dict[str, float]:
    from django.contrib.auth.models import User

    from tests.live import Site
    from tests.reports.results import spread, stored

    check = stored(User.objects.get(), spread(text_of(LONG[0]), LONG[1]))
    site = Site(folder)
    try:
        site.serve()
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="en")
            site.sign_in(page, "reader")

            def open_report() -> None:
                page.goto(f"{site.url}/checks/{check.pk}/report/")
                page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

            def choose(number: int) -> None:
                page.dispatch_event(f'.strip [data-id="{number}"]', "click")
                page.wait_for_function(
                    f"() => document.querySelector('.match').dataset.id === {json.dumps(str(number))}"
                )

            opening = seconds(open_report, 5)
            choosing = median(seconds(partial(choose, number), 1) for number in range(100, 1000, 200))
    finally:
        site.stop()
    return {"viewer opens 200,000 characters with 1,000 matches, s": opening, "choosing a match there, s": choosing}


def measure() -> dict[str, float]:
    with TemporaryDirectory() as folder:
        set_up_django(folder)
        from django.contrib.auth.models import User

        from tests.helpers import PASSWORD

        User.objects.create_user("reader", password=PASSWORD)
        return downloads() | viewer(folder)


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:,.3f}")
