"""Pages and API lists on a large site, and how fast a command starts: python -m benchmarks.lists

One administrator owns all the checks and one library holds all the sources, which is the worst case for each list.
The sources are a sentence long and the checks are copies of one row: lists read neither texts nor reports.
"""

import time
from statistics import median
from urllib.parse import quote, unquote

import numpy as np

from benchmarks.served import Visitor, served
from tests.live import Site

SOURCES, CHECKS, USERS = 100_000, 10_000, 10_000
VISITS = 20
WORD = quote("研究")
PATHS = f"""
/ /checks/ /checks/?page=200 /checks/?q={WORD} /checks/batches/ /checks/batches/1/ /checks/1/report/
/libraries/ /libraries/1/ /libraries/1/?page=2000 /libraries/1/?q={WORD} /libraries/1/?q=absent /sources/50000/
/files/ /assignments/ /matching/search/
/admin/status/ /admin/libraries/ /admin/users/ /admin/models/ /admin/erase/ /admin/audit/ /health
/api/v1/checks /api/v1/checks?q={WORD}&limit=200 /api/v1/batches /api/v1/libraries /api/v1/libraries/1/sources
/api/v1/libraries/1/sources?q={WORD}&limit=200 /api/v1/libraries/1/sources?q=absent
""".split()


def fill() -> None:
    """Runs inside the site."""
    from django.contrib.auth.models import User

    from checker.corpus.sources import add_texts, new_source
    from checker.models import Batch, Check, Quote, Report
    from files.models import AuditEvent
    from tests.helpers import RIVER, checked, make_library
    from tests.helpers import SOURCES as PAPERS

    owner, library = User.objects.get(), make_library("Theses", PAPERS)
    model = checked(owner, RIVER, library)
    for first in range(0, SOURCES, 5_000):
        titles = [f"关于第{n}号课题的{'研究' if n % 3 else '调查'}与分析" for n in range(first, first + 5_000)]
        add_texts(
            library, [(new_source(library, f"{t}.docx", t.encode(), author="佚名", year=2020), t) for t in titles]
        )
    # Half are single, and the rest in batches of a thousand.
    batches = [Batch.objects.create(owner=owner, name=f"第{n}批") for n in range(CHECKS // 2_000)]
    fields = Check.objects.values().get(pk=model.pk) | {"id": None, "file": ""}
    rows = [Check(**fields | {"name": f"研究报告{n}.docx", "ratio": n % 100 / 100}) for n in range(CHECKS)]
    for at, row in enumerate(rows[: CHECKS // 2]):
        row.batch = batches[at // 1_000]
    Check.objects.bulk_create(rows)
    reports = Report.objects.bulk_create(Report(subject=row, data={}) for row in rows)
    quoted = (Quote(report=reports[n // 5], origin=f"corpus:{n + 1}", characters=1) for n in range(5 * CHECKS))
    Quote.objects.bulk_create(quoted)
    User.objects.bulk_create(User(username=f"{20240000 + n}") for n in range(USERS))
    AuditEvent.objects.bulk_create(AuditEvent(action="report.download", subject=f"check {n}") for n in range(CHECKS))


def command_start(site: Site) -> float:
    (site.folder / "short.txt").write_text("A short text.", "utf-8")
    began = time.perf_counter()
    site.run("read_document", site.folder / "short.txt")
    return 1000 * (time.perf_counter() - began)


def measure() -> dict[str, float]:
    with served(lambda site: site.python("from benchmarks.lists import fill; fill()")) as site:
        visitor, figures = Visitor(site), {}
        for path in PATHS:
            # The first visits load templates and modules into each of the server's processes.
            times = [visitor.milliseconds(path) for _ in range(4 + VISITS)][4:]
            figures[f"{unquote(path)}, p95 (ms)"] = float(np.percentile(times, 95))
        return figures | {
            f"Slowest with {SOURCES:,} sources and {CHECKS:,} checks, p95 (ms)": max(figures.values()),
            "read_document from a cold start (ms)": median(command_start(site) for _ in range(5)),
        }


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:,.0f}")
