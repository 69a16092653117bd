"""How many of zh-dev's planted passages the index leads to, by kind: python -m benchmarks.recall"""

import json
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.commands import unpack
from checker.engine.findings import Entry, Scope
from checker.engine.index import Index
from checker.engine.index.kernels import Array

SOURCES, SUBMISSIONS, DISTRACTORS = range(3)
Case = dict[str, Any]


def _overlap(leads: Array, case: Case, side: str) -> Array:
    start, end = f"{side}start", f"{side}end"
    return np.asarray(np.minimum(leads[end], case[end]) - np.maximum(leads[start], case[start]))


def _outcome(leads: Array, case: Case) -> tuple[bool, float]:
    """Whether any of the source's leads is right, and the share of the passage whose best lead is."""
    inside = _overlap(leads, case, "") > 0.4 * (leads["end"] - leads["start"])
    right = leads[inside & (_overlap(leads, case, "source_") > 10)]
    covered = np.zeros(case["end"], np.bool_)
    for lead in right[right["rank"] == 0]:
        covered[lead["start"] : lead["end"]] = True
    return len(right) > 0, float(covered[case["start"] :].mean())


def _turned_round(case: Case) -> Case:
    """The English source as the document, and its Chinese translation as the source."""
    pairs = [("document", "source"), ("start", "source_start"), ("end", "source_end")]
    return {"kind": "translated into English"} | {a: case[b] for pair in pairs for a, b in (pair, pair[::-1])}


def _figures(index: Index, ids: dict[str, int], cases: list[Case], libraries: set[int]) -> dict[str, Array]:
    outcomes = defaultdict(list)
    for document in {case["document"] for case in cases}:
        leads = index.search(index.text(ids[document]), Scope(frozenset(libraries))).leads
        for case in cases:
            if case["document"] == document:
                outcomes[case["kind"]].append(_outcome(leads[leads["source"] == ids[case["source"]]], case))
    return {kind: np.mean(outcomes[kind], axis=0) for kind in sorted(outcomes)}


def measure() -> dict[str, float]:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        unpack(folder, "zh-dev", "scale", "pan13-dev")
        paths = {
            SOURCES: sorted(folder.glob("zh-dev/corpus/*")),
            SUBMISSIONS: sorted(folder.glob("zh-dev/submissions/*")),
            DISTRACTORS: sorted(folder.glob("scale/corpus/*")) + sorted(folder.glob("pan13-dev/src/*"))[::2],
        }
        ids = {path.name: number for number, path in enumerate(path for each in paths.values() for path in each)}
        index = Index(folder / "index", folder)
        for library, own in paths.items():
            index.update([Entry(ids[path.name], library, path.read_text("utf-8")) for path in own], [], "")

        cases = json.loads((folder / "zh-dev" / "truth.json").read_text("utf-8"))["cases"]
        turned = [_turned_round(case) for case in cases if case["kind"] == "translated"]
        figures = {}
        for setting, extra in (("alone", set()), ("with distractors", {DISTRACTORS})):
            kinds = _figures(index, ids, cases, {SOURCES} | extra) | _figures(index, ids, turned, {SUBMISSIONS} | extra)
            for kind, (found, best) in kinds.items():
                figures[f"{kind}, {setting}, share of passages with a lead"] = found
                figures[f"{kind}, {setting}, share of text with the best lead"] = best
        return figures


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:,.2f}")
