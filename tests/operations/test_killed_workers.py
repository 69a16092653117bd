"""Real workers, killed with SIGKILL, on whichever database and broker the suite was given."""

import shutil

import pytest

from tests.live import Site
from tests.operations.scenes import QUICK, act, kill, outcome, submit_texts, wait_until_running
from tests.servers import wait_for


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("killed"), **QUICK)
    site.run("migrate")
    return site


@pytest.fixture
def site(migrated):
    yield migrated
    migrated.stop()


def test_a_check_cut_short_ends_once_with_the_undisturbed_result(site):
    undisturbed, cut_short = submit_texts(site, "long_essay(), long_essay()")
    worker = site.start("worker")
    wait_until_running(site, cut_short)
    kill(worker)
    assert site.query(f"SELECT state FROM checker_check WHERE id = {cut_short}") == [("running",)]
    site.start("worker")
    state, ratio, reports = outcome(site, undisturbed)
    assert (state, ratio > 0, reports) == ("done", True, 1)
    assert outcome(site, cut_short) == (state, ratio, reports)


def test_a_document_that_kills_every_worker_is_given_up_and_blocks_nothing(site):
    deadly, harmless = submit_texts(site, "long_essay() * 4, RIVER")
    for attempt in (1, 2, 3):
        worker = site.start("worker")
        wait_until_running(site, deadly, attempt)
        kill(worker)
    site.start("worker")
    assert outcome(site, deadly) == ("failed", None, 0)
    assert "stopped on each" in str(site.query(f"SELECT error FROM checker_check WHERE id = {deadly}"))
    assert outcome(site, harmless) == ("done", 1, 1)


def test_an_import_and_then_a_rebuild_cut_short_lose_no_source(site):
    def sources(state):
        return site.query(f"SELECT count(*) FROM checker_source WHERE state = '{state}'")[0][0]

    act(site, "add_uploads(library, [Member(f'{n}.txt', filler(1000 + n, 400).encode()) for n in range(300)])")
    worker = site.start("worker")
    wait_for(lambda: sources("ready") > 3)
    kill(worker)
    assert sources("waiting")
    worker = site.start("worker")
    wait_for(lambda: not sources("waiting"))
    assert sources("ready") == 303
    kill(worker)

    index = site.folder / "data" / "cache" / "index"
    shutil.rmtree(index)
    [check] = submit_texts(site, "filler(1000, 3) + filler(1150, 3) + filler(1299, 3)")
    worker = site.start("worker")
    wait_for(lambda: len(list(index.glob("*"))) > 1)
    kill(worker)
    site.start("worker")
    assert outcome(site, check) == ("done", 1, 1)
    site.stop()
    assert site.run("doctor").stdout == "All is in order.\n"


def test_an_import_that_began_first_and_commits_last_is_searched(site):
    found = act(
        site,
        """
import threading
from django.db import transaction
from checker.corpus.replica import replica
inside, second_done = threading.Event(), threading.Event()
def slow():
    with transaction.atomic():
        add_texts(library, [(new_source(library, "slow.txt", b"slow"), HONEST)])
        inside.set()
        second_done.wait(1)
first = threading.Thread(target=slow)
first.start()
inside.wait()
add_texts(library, [(new_source(library, "quick.txt", b"quick"), RIVER_REWORDED)])
replica().search(lambda _: None)
second_done.set()
first.join()
print(checked(owner, HONEST + RIVER_REWORDED, library).ratio)
""",
    )
    assert found == "1.0"
