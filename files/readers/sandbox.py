"""Parses files in child processes, under time and memory bounds, so that a file that crashes a parser fails alone."""

import atexit
import json
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from files.errors import UserError
from files.readers import child, limits, refusals
from files.readers.reading import Reading

_MAX_CHILDREN = 8
# A child keeps the memory that a large file made it take, so it is not kept afterwards.
_RETIRE_AFTER_BYTES = 20 * limits.MEGABYTE


class _Child:
    """One parsing process, with at most one file in hand."""

    def __init__(self) -> None:
        bounds = (limits.PARSER_CPU_SECONDS, limits.PARSER_WALL_SECONDS, limits.PARSER_MEMORY_BYTES)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", child.__name__, *map(str, bounds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a parser's complaints may quote the document
            env=_environment(),
            start_new_session=True,  # Ctrl-C is for the parent, and must not pass for a damaged file
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.answers = cast(IO[bytes], self.process.stdout)
        self.spent = False

    def start(self, data: bytes, *, plain: bool) -> None:
        self.spent = len(data) > _RETIRE_AFTER_BYTES
        with suppress(BrokenPipeError):  # `finish` reports it
            child.send(self.requests, child.PLAIN if plain else child.FULL, data)

    def finish(self) -> Reading | UserError:
        try:
            answer = json.loads(child.receive(self.answers))
        except EOFError:
            self.spent = True
            timed_out = -self.process.wait() in (signal.SIGPROF, signal.SIGALRM)
            return refusals.too_slow() if timed_out else refusals.crashed()
        if "error" in answer:
            return UserError(answer["error"]["template"], **answer["error"]["values"])
        return Reading.from_json(answer["reading"])

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.close_pipes()

    def close_pipes(self) -> None:
        with suppress(BrokenPipeError):
            self.requests.close()
        self.answers.close()


_idle: deque[_Child] = deque()


def read_many(items: Iterable[bytes | UserError], *, plain: bool = False) -> Iterator[Reading | UserError]:
    """Read each file, in order and lazily, on every core. An error among the items is passed through.

    `plain` leaves out what a corpus source does not need: sections, flags, quotations and citations.
    """
    width = min(_cores(), _MAX_CHILDREN)
    pending: deque[_Child | UserError] = deque()
    try:
        for item in items:
            result = _collect(pending) if len(pending) == width else None
            # The next file is under way before the caller gets to work on the last one.
            _dispatch(item, pending, plain=plain)
            if result is not None:
                yield result
        while pending:
            yield _collect(pending)
    finally:
        for busy in pending:
            if isinstance(busy, _Child):
                busy.stop()


def read_isolated(data: bytes, *, plain: bool = False) -> Reading:
    """Read one file. Raises UserError with the cause if it cannot be read."""
    (result,) = read_many([data], plain=plain)
    if isinstance(result, UserError):
        raise result
    return result


@atexit.register
def stop_idle_children() -> None:
    while _idle:
        _idle.pop().stop()


def _dispatch(item: bytes | UserError, pending: deque[_Child | UserError], *, plain: bool) -> None:
    if isinstance(item, UserError):
        pending.append(item)
    elif len(item) > limits.MAX_DOCUMENT_BYTES:
        pending.append(refusals.too_large())
    else:
        parser = _idle_child() or _Child()
        pending.append(parser)
        parser.start(item, plain=plain)


def _collect(pending: deque[_Child | UserError]) -> Reading | UserError:
    first = pending[0]
    # It stays in `pending` while we wait, so that an interruption stops it.
    result = first if isinstance(first, UserError) else first.finish()
    pending.popleft()
    if isinstance(first, _Child):
        if first.spent:
            first.stop()
        else:
            _idle.append(first)
    return result


def _idle_child() -> _Child | None:
    with suppress(IndexError):
        while (candidate := _idle.pop()).process.poll() is not None:
            candidate.stop()
        return candidate
    return None


def _environment() -> dict[str, str]:
    """Enough to run Python, and none of the site's secrets."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "PYTHONHOME", "LD_LIBRARY_PATH") if name in os.environ}
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return kept | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _disown_children() -> None:
    """A forked process must not share its parent's parsers."""
    while _idle:
        _idle.pop().close_pipes()


os.register_at_fork(after_in_child=_disown_children)
