"""Parsing in real child processes."""

import os
import signal
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import pytest

from files.errors import UserError
from files.readers import limits, sandbox
from files.readers.formats import read
from tests.documents import make_docx
from tests.readers.texts import THESIS
from tests.servers import wait_for

pytestmark = pytest.mark.once
PARSE = "tests.readers.misbehaving.parse"


@pytest.fixture(autouse=True)
def fresh_children():
    sandbox.stop_idle_children()
    yield
    sandbox.stop_idle_children()


def call(data):
    return sandbox.call_isolated(PARSE, data, None)


def test_results_come_in_order_and_equal_those_read_in_process():
    docx, passed = make_docx(THESIS + "隐\u200b形“一句引用的话”[1]"), UserError("passed through")
    first, empty, error, last = sandbox.read_many([docx, b"", passed, b"last"])
    assert (first, error, last.text) == (read(docx), passed, "last")
    assert "file is empty" in str(empty)


def test_reading_is_lazy_and_an_abandoned_run_spoils_no_later_one():
    endless = sandbox.read_many(str(number).encode() for number in count())
    assert [reading.text for reading in islice(endless, 3)] == ["0", "1", "2"]
    endless.close()
    assert sandbox.read_isolated(b"next").text == "next"


@pytest.mark.parametrize(
    ("data", "limit", "cause"),
    [
        (b"crash", None, "crashed its reader"),
        (b"grow", None, "too much memory"),
        (b"spin", "PARSER_CPU_SECONDS", "took too long"),
        (b"sleep", "PARSER_WALL_SECONDS", "took too long"),
    ],
)
def test_a_file_that_misbehaves_fails_alone(data, limit, cause, monkeypatch):
    if limit:
        monkeypatch.setattr(limits, limit, 0.3)
    with pytest.raises(UserError, match=cause):
        call(data)
    monkeypatch.undo()
    assert call(b"print").isdigit()


def test_a_child_is_reused_and_replaced_if_it_died_idle():
    first = int(call(b""))
    assert int(call(b"")) == first
    os.kill(first, signal.SIGKILL)
    os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
    assert int(call(b"")) != first


def test_a_child_has_no_secrets_and_no_django(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://secret")
    assert call(b"secrets") == b"(None, False)"


def test_a_busy_child_dies_with_its_parent():
    code = (
        "from files.readers.sandbox import call_isolated as call\n"
        f"print(int(call({PARSE!r}, b'', 0)), flush=True); call({PARSE!r}, b'sleep', 0)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]
    ) as parent:
        child = parent.stdout.readline().decode().strip()
        parent.kill()

    def gone():
        try:
            return ") Z " in Path(f"/proc/{child}/stat").read_text()
        except OSError:
            return True

    assert wait_for(gone)
