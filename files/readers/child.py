"""The process that parses. It takes a task and a file on standard input, and answers on standard output."""

import json
import os
import resource
import select
import signal
import struct
import sys
import threading
from pkgutil import resolve_name
from typing import IO, Any

from files.errors import UserError
from files.readers import refusals

_LENGTH = struct.Struct("!Q")
DONE, FAILED = b"+", b"-"


def send(pipe: IO[bytes], *parts: bytes) -> None:
    pipe.write(_LENGTH.pack(sum(map(len, parts))))
    pipe.writelines(parts)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next message. Raises EOFError once the other process has gone."""
    header = pipe.read(_LENGTH.size)
    if len(header) == _LENGTH.size:
        (length,) = _LENGTH.unpack(header)
        if len(message := pipe.read(length)) == length:
            return message
    raise EOFError


def serve(cpu_seconds: float, wall_seconds: float, memory_bytes: float) -> None:
    # Whatever a native library prints must not land among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _lower_limit(resource.RLIMIT_CORE, 0)
    if sys.platform == "linux":
        _lower_limit(resource.RLIMIT_AS, int(memory_bytes))
    while True:
        try:
            task, data = json.loads(receive(sys.stdin.buffer)), receive(sys.stdin.buffer)
        except EOFError:
            return
        # These signals have no handler, so they end the process even in the middle of native code.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        signal.setitimer(signal.ITIMER_REAL, wall_seconds)
        answer = _answer(task["function"], data, task["arguments"])
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        send(answers, *answer)


def read_as_json(data: bytes, arguments: dict[str, bool]) -> bytes:
    from files.readers import formats

    return json.dumps(formats.read(data, **arguments).as_json(), ensure_ascii=False).encode()


def _answer(function: str, data: bytes, arguments: Any) -> tuple[bytes, bytes]:
    """JSON and not pickle: the parent must not trust a process that a file may have taken over."""
    try:
        return DONE, resolve_name(function)(data, arguments)
    except UserError as error:
        return FAILED, json.dumps(error.as_json()).encode()
    except MemoryError:
        return FAILED, json.dumps(refusals.out_of_memory().as_json()).encode()


def _lower_limit(which: int, value: int) -> None:
    _, hard = resource.getrlimit(which)
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(which, (value, value))


def _exit_with_parent() -> None:
    """The pipe hangs up when the parent dies, however it dies."""
    watch = select.poll()
    watch.register(0, select.POLLHUP)
    watch.poll()
    os._exit(0)


if __name__ == "__main__":
    serve(*map(float, sys.argv[1:]))
