"""Keeps the web server and the worker running, and stops them together."""

import logging
import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

logger = logging.getLogger(__name__)


def supervise(commands: Sequence[Sequence[str]]) -> None:
    """Restart whichever ends, until this process is told to stop."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children = [_start(command) for command in commands]
    try:
        while not stopping.wait(1):
            for at, child in enumerate(children):
                if child.poll() is not None:
                    logger.warning("%s ended with status %s; starting it again", commands[at][-1], child.returncode)
                    children[at] = _start(commands[at])
    finally:
        for child in children:
            child.terminate()
        for child in children:
            try:
                child.wait(10)
            except subprocess.TimeoutExpired:
                child.kill()


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    # The children must find this copy of the code from any working folder.
    path = os.pathsep.join(filter(None, [str(Path(__file__).parent.parent), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": path})
