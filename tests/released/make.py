"""Writes this version's data folder and backup, for later versions to open: python -m tests.released.make

Run it once for each release that changes what is stored. What it has written is never changed afterwards.
"""

import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.live import ROOT, Site

RELEASES = Path(__file__).parent
TOKEN = "dz_only-for-the-released-test-data"


def fill():
    """Runs inside the site: one of each thing that people would be sorry to lose."""
    import io
    from unittest.mock import patch

    from django.contrib.auth.models import Group, User

    from checker.api.tokens import create_token
    from checker.assignments.handing_in import hand_in
    from checker.checks.submit import Options, Work, kept, submit
    from checker.corpus.sources import delete_sources
    from checker.matching.feedback import mark_pair
    from checker.models import Assignment, Policy
    from checker.reports.review import decide
    from checker.roles import set_role
    from files import services
    from tests.documents import make_docx
    from tests.helpers import BEES, HONEST, PASSWORD, PRINTING, RIVER, RIVER_REWORDED, SOURCES, make_library, run_jobs

    teacher, pupil = (User.objects.create_user(name, password=PASSWORD) for name in ("teacher", "pupil"))
    set_role(teacher, "administrator")
    with patch("secrets.token_urlsafe", return_value=TOKEN.removeprefix("dz_")):
        create_token(teacher, "tests")
    Policy.objects.create(pk=1, pass_mark=20)
    library = make_library("论文库", SOURCES)
    options = Options([library.pk])

    essay = io.BytesIO(make_docx(f"{HONEST}\n{RIVER_REWORDED}\n{BEES}"))
    document = services.upload(owner=teacher, parent=None, path="作业/论文.docx", file=essay)
    submit(owner=teacher, works=kept([document]), options=options)
    group = Group.objects.create(name="一班")
    group.user_set.add(pupil)
    assignment = Assignment.objects.create(reviewer=teacher, title="期末作业", libraries=[library.pk])
    assignment.groups.add(group)
    official = hand_in(assignment, pupil, [Work("作业.txt", f"{PRINTING}\n{HONEST}".encode())])
    works = [Work("甲.txt", HONEST.encode()), Work("乙.txt", HONEST.encode()), Work("丙.docx", b"")]
    submit(owner=teacher, works=works, options=Options([], cross=True), name="互查")
    run_jobs()

    official.refresh_from_db()
    decide(official, by=teacher, verdict="dismiss", match=1, ground="cited")
    mark_pair(user=teacher, text_a=RIVER, text_b=RIVER_REWORDED, similar=True)
    delete_sources(library.sources.filter(name="bees.txt"))
    submit(owner=teacher, works=[Work("排队.txt", RIVER.encode())], options=options)


def main():
    target = RELEASES / tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    (target / "data").mkdir(parents=True)
    with TemporaryDirectory() as folder:
        site, data = Site(folder, DATABASE_URL="", CELERY_BROKER_URL=""), Path(folder, "data")
        site.run("migrate")
        site.python("from tests.released.make import fill; fill()")
        site.run("backup", target / "backup.zip")
        # The secret key, the broker and the caches are made again by whichever version opens it.
        shutil.copytree(data / "files", target / "data" / "files")
        with closing(sqlite3.connect(data / "duizhao.sqlite3")) as database:
            database.execute("PRAGMA page_size = 1024")
            database.execute("VACUUM INTO ?", [str(target / "data" / "duizhao.sqlite3")])


if __name__ == "__main__":
    main()
