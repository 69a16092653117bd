"""The matching service's API on a served site: python -m benchmarks.matching"""

import json
import os
import time
from collections.abc import Iterable
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

import numpy as np
from platformdirs import user_cache_path

from benchmarks.corpus import write_theses
from benchmarks.encoder import sentences
from tests.live import Site
from tests.servers import wait_for

THESES = 5
TOKEN = "from checker.api.tokens import create_token; print(create_token(User.objects.get(), 'benchmark'))"


def latencies(label: str, url: str, token: str, bodies: Iterable[dict[str, str]]) -> dict[str, float]:
    headers, times = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}, []
    for body in bodies:
        began = time.perf_counter()
        with urlopen(Request(url, json.dumps(body).encode(), headers)) as response:
            response.read()
        times.append(1000 * (time.perf_counter() - began))
    if len(times) == 1:
        return {f"{label} (ms)": times[0]}
    return {f"{label}, p{rank} (ms)": float(np.percentile(times, rank)) for rank in (50, 95)}


def time_api(site: Site, token: str) -> dict[str, float]:
    texts = sentences(200)
    pairs = [{"text_a": a, "text_b": b} for a, b in zip(texts[::2], texts[1::2], strict=True)]
    queries = [{"query": text} for text in texts[:31]]
    similarity, search = f"{site.url}/api/v1/similarity", f"{site.url}/api/v1/libraries/1/search"
    figures = latencies("similarity, first call", similarity, token, pairs[:1])
    figures |= latencies("similarity", similarity, token, pairs[1:])
    figures |= latencies("search, first call", search, token, queries[:1])
    wait_for(lambda: not site.query("SELECT 1 FROM checker_job WHERE kind = 'vectors'"))
    return figures | {
        **latencies(f"search of {THESES} theses", search, token, queries[1:]),
        **latencies("search, repeated", search, token, queries[1:]),
    }


def measure() -> dict[str, float]:
    os.environ.setdefault("DUIZHAO_MODEL_CACHE", str(user_cache_path("duizhao-tests")))
    with TemporaryDirectory() as folder:
        site = Site(folder)
        site.run("migrate")
        site.run("import_corpus", write_theses(site.folder / "corpus", range(THESES)))
        site.add_users(administrator="administrator")
        try:
            site.serve()
            wait_for(lambda: site.query("SELECT 1 FROM checker_worker WHERE device <> ''"))
            return time_api(site, site.python(TOKEN))
        finally:
            site.stop()


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:,.1f}")
