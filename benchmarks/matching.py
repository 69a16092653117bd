"""The matching service's API on a served site: python -m benchmarks.matching"""

import json
from collections.abc import Sequence

import numpy as np

from benchmarks.corpus import write_theses
from benchmarks.encoder import sentences
from benchmarks.served import Visitor, served
from tests.servers import wait_for

THESES = 2
SIMILARITY, SEARCH = "/api/v1/similarity", "/api/v1/libraries/1/search"


def latencies(label: str, visitor: Visitor, path: str, bodies: Sequence[dict[str, str]]) -> dict[str, float]:
    times = [visitor.milliseconds(path, json.dumps(body).encode()) for body in bodies]
    if len(times) == 1:
        return {f"{label} (ms)": times[0]}
    return {f"{label}, p{rank} (ms)": float(np.percentile(times, rank)) for rank in (50, 95)}


def measure() -> dict[str, float]:
    texts = sentences(100)
    pairs = [{"text_a": a, "text_b": b} for a, b in zip(texts[::2], texts[1::2], strict=True)]
    queries = [{"query": text} for text in texts[:21]]
    with served(lambda site: site.run("import_corpus", write_theses(site.folder / "corpus", range(THESES)))) as site:
        visitor = Visitor(site)
        figures = latencies("Similarity, first call", visitor, SIMILARITY, pairs[:1])
        figures |= latencies("Similarity", visitor, SIMILARITY, pairs[1:])
        figures |= latencies("Search, first call", visitor, SEARCH, queries[:1])
        wait_for(lambda: not site.query("SELECT 1 FROM checker_job WHERE kind = 'vectors'"))
        figures |= latencies(f"Search of {THESES} theses", visitor, SEARCH, queries[1:])
        return figures | latencies("Search, repeated", visitor, SEARCH, queries[-1:] * 40)


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:,.1f}")
