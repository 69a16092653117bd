"""What the web server's processes load."""

import json
import os
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from tests.helpers import RIVER, RIVER_REWORDED
from tests.servers import wait_for

pytestmark = pytest.mark.once

PREPARE = """
from checker.api.tokens import create_token
from tests.helpers import *
user = User.objects.create(username="light")
print(make_library("Light", SOURCES, owner=user).pk, create_token(user, "tests"))
"""


def libraries_of_the_web_server(session):
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getsid(int(process.name)) == session and b"gunicorn" in (process / "cmdline").read_bytes():
                yield (process / "maps").read_text()


def test_the_web_server_never_loads_torch(live):
    def call(path, **body):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with urlopen(Request(f"{live.url}/api/v1/{path}", json.dumps(body).encode() if body else None, headers)) as got:
            return json.load(got) if "json" in got.headers["Content-Type"] else got.read()

    library, token = live.python(PREPARE).split()
    check = call("checks", text=RIVER_REWORDED, libraries=[int(library)])["id"]
    wait_for(lambda: call(f"checks/{check}")["finished"])
    assert call(f"checks/{check}/report/pdf").startswith(b"%PDF")
    assert call("similarity", text_a=RIVER, text_b=RIVER_REWORDED, with_probability=True)["score"] > 0.9
    assert call(f"libraries/{library}/search", query="城市河流的生态修复")["results"]

    loaded = "".join(libraries_of_the_web_server(live.processes[0].pid))
    assert "onnxruntime" in loaded
    assert "libtorch" not in loaded
