"""Parses files in child processes, under time and memory bounds, so that a file that crashes a parser fails alone."""

import atexit
import json
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Any, cast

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

    def start(self, task: bytes, data: bytes) -> None:
        self.spent = len(data) > _RETIRE_AFTER_BYTES
        with suppress(BrokenPipeError):  # `finish` reports it
            child.send(self.requests, task)
            child.send(self.requests, data)

    def finish(self) -> bytes | UserError:
        try:
            answer = child.receive(self.answers)
        except EOFError:
            self.spent = True
            timed_out = -self.process.wait() in (signal.SIGPROF, signal.SIGALRM)
            return refusals.too_slow() if timed_out else refusals.crashed()
        if answer.startswith(child.DONE):
            return answer[1:]
        error = json.loads(answer[1:])
        return UserError(error["template"], **error["values"])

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
    with closing(_call_each(f"{child.__name__}.read_as_json", items, {"plain": plain})) as answers:
        for answer in answers:
            yield answer if isinstance(answer, UserError) else Reading.from_json(json.loads(answer))


def read_isolated(data: bytes, *, plain: bool = False) -> Reading:
    """Read one file. Raises UserError with the cause if it cannot be read."""
    (result,) = read_many([data], plain=plain)
    if isinstance(result, UserError):
        raise result
    return result


def call_isolated(function: str, data: bytes, arguments: Any) -> bytes:
    """Other work on a user's file, under the same bounds. Raises UserError.

    `function` is the dotted path of `f(data, arguments) -> bytes`, which needs no Django. `arguments` go as JSON.
    """
    (result,) = _call_each(function, [data], arguments)
    if isinstance(result, UserError):
        raise result
    return result


@atexit.register
def stop_idle_children() -> None:
    while _idle:
        _idle.pop().stop()


def _call_each(function: str, items: Iterable[bytes | UserError], arguments: Any) -> Generator[bytes | UserError]:
    task = json.dumps({"function": function, "arguments": arguments}).encode()
    width = min(_cores(), _MAX_CHILDREN)
    pending: deque[_Child | UserError] = deque()
    try:
        for item in items:
            result = _collect(pending) if len(pending) == width else None
            # The next file is under way before the caller gets to work on the last one.
            _dispatch(task, item, pending)
            if result is not None:
                yield result
        while pending:
            yield _collect(pending)
    finally:
        for busy in pending:
            if isinstance(busy, _Child):
                busy.stop()


def _dispatch(task: bytes, item: bytes | UserError, pending: deque[_Child | UserError]) -> None:
    if isinstance(item, UserError):
        pending.append(item)
    elif len(item) > limits.MAX_DOCUMENT_BYTES:
        pending.append(refusals.too_large())
    else:
        parser = _idle_child() or _Child()
        pending.append(parser)
        parser.start(task, item)


def _collect(pending: deque[_Child | UserError]) -> bytes | UserError:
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
