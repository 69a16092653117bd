"""Stands in for a parser in the child process."""

import ctypes
import os
import sys
import time


def parse(data, arguments):
    if data == b"crash":
        ctypes.string_at(0)
    elif data == b"spin":
        sum(range(10**14))
    elif data == b"sleep":
        time.sleep(3600)
    elif data == b"grow":
        bytearray(8 * 2**30)
    elif data == b"print":
        print("noise", flush=True)
    elif data == b"secrets":
        return repr((os.environ.get("DATABASE_URL"), "django" in sys.modules)).encode()
    return str(os.getpid()).encode()
