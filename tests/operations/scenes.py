"""Sets work going on a real site, and watches it end."""

import json
import os
import random
import signal

from tests.helpers import PRINTING, RIVER_REWORDED
from tests.servers import wait_for

QUICK = {"DUIZHAO_LEASE_SECONDS": "4"}

PRELUDE = """
from checker.checks.submit import Options, Work, submit
from checker.corpus.uploads import add_uploads
from files.readers.archives import Member
from tests.helpers import *
from tests.operations.scenes import filler, long_essay
owner = User.objects.get_or_create(username="owner")[0]
library = Library.objects.filter(name="Papers").first() or make_library("Papers", SOURCES)
def check(*texts):
    works = [Work("essay.txt", text.encode()) for text in texts]
    return [each.pk for each in submit(owner=owner, works=works, options=Options([library.pk]))]
"""


def filler(seed, sentences):
    rng = random.Random(seed)
    return "\n".join("".join(map(chr, rng.choices(range(0x4E00, 0x5E00), k=39))) + "。" for _ in range(sentences))


def long_essay():
    """Takes long enough to be interrupted."""
    return "\n".join(f"{filler(n, 150)}\n{RIVER_REWORDED if n % 2 else PRINTING}" for n in range(40))


def act(site, code):
    return site.python(PRELUDE + code)


def submit_texts(site, expression="RIVER"):
    return json.loads(act(site, f"print(check({expression}))"))


def wait_until_running(site, check, attempt=1):
    sql = f"SELECT 1 FROM checker_job WHERE kind = 'check' AND subject = {check} AND attempts = {attempt}"
    wait_for(
        lambda: site.query(sql) and site.query(f"SELECT 1 FROM checker_check WHERE id = {check} AND state = 'running'")
    )


def outcome(site, check):
    """The check's state, ratio and number of reports, once it has ended."""
    reports = f"(SELECT count(*) FROM checker_report WHERE subject_id = {check})"
    sql = f"SELECT state, ratio, {reports} FROM checker_check WHERE id = {check} AND finished IS NOT NULL"
    return tuple(wait_for(lambda: site.query(sql))[0])


def kill(process):
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
