from __future__ import annotations

import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandError

from models_ml.errors import InputError
from models_ml.management.base import SIMILAR_FROM_HELP, ModelCommand, read_all, site_models

if TYPE_CHECKING:
    from models_ml.evaluation.comparison import Exam, Result

DEFAULT_MATCHERS = ("edit", "jaccard", "tfidf", "bm25", "current")
TEXTS_SHOWN = 5


class Command(ModelCommand):
    help = "Measure matchers side by side on labelled pairs. Fails if a model is worse than the one in use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="TSV, CSV or JSON Lines: text, text, label")
        add(
            "matchers",
            nargs="*",
            metavar="MATCHER",
            help="edit, jaccard, tfidf, bm25, current, fusion, or a model's name or folder (default: the first five)",
        )
        add("--validation", type=Path, action="append", metavar="FILE", help="pairs to choose thresholds on")
        add("--training", type=Path, action="append", metavar="FILE", help="report test texts that these also have")
        add("--ranking", action="store_true", help="also measure P@1, Recall@20, MRR and P99 latency")
        add("--baseline", metavar="MATCHER", help="hold every matcher against this one, or against none")
        add("--cases", type=Path, metavar="FILE", help="more regression cases: a higher pair, then a lower one")
        add("--tune-bm25", action="store_true", help="choose k1 and b on the validation data")
        add("--dictionary", type=Path, metavar="FILE", help="words that BM25 keeps whole, one a line")
        add("--similar-from", type=float, metavar="LABEL", help=SIMILAR_FROM_HELP)
        add("--report", type=Path, metavar="FILE.html", help="write a page with ROC curves and score histograms")
        add("--json", action="store_true", help="print one JSON line per matcher")
        add("--device", help="auto, cpu, cuda or cuda:N")

    def handle(self, *args: Any, **options: Any) -> None:
        from models_ml.evaluation.report import html_report
        from models_ml.evaluation.tables import as_text, case_table, score_table

        report = Path(options["report"]) if options["report"] else None
        if report and (report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir()):
            raise InputError("--report takes a file that ends in .html, in a folder that exists.")
        results = _results(_exam(options), options)
        if options["json"]:
            self.stdout.write("\n".join(json.dumps(asdict(result), ensure_ascii=False) for result in results))
        else:
            self.stdout.write(f"{as_text(score_table(results))}\n\n{as_text(case_table(results))}")
        if report:
            report.write_text(html_report(f"Matchers on {Path(options['file']).name}", results), encoding="utf-8")
        if faults := [f"{result.matcher}: {fault}" for result in results for fault in result.regressions]:
            raise CommandError("\n".join([f"Regression against {options['baseline'] or 'the model in use'}", *faults]))


def _exam(options: dict[str, Any]) -> Exam:
    from models_ml.evaluation.cases import CASES, read_cases
    from models_ml.evaluation.comparison import Exam
    from models_ml.labels import Scale
    from models_ml.preparation.audit import leaks
    from models_ml.progress import say

    test, validation = read_all([options["file"]]), read_all(options["validation"])
    if options["tune_bm25"] and not validation:
        raise InputError("--tune-bm25 needs --validation, since choosing on the test data would flatter it.")
    if leaked := leaks(test, read_all(options["training"], labelled=False)):
        say(f"Warning: {len(leaked)} test texts are also in the training data, such as {leaked[:TEXTS_SHOWN]}")
    cases = [*CASES, *(read_cases(options["cases"]) if options["cases"] else [])]
    return Exam(test, validation, Scale.of([*test, *validation], options["similar_from"]), options["ranking"], cases)


def _results(exam: Exam, options: dict[str, Any]) -> list[Result]:
    """Unless a baseline is named, models are held against the one in use and the lexical matchers are yardsticks."""
    from models_ml.evaluation.comparison import regressions
    from models_ml.matchers.bm25 import Bm25
    from models_ml.matchers.loading import CURRENT, LEXICAL
    from models_ml.progress import say

    names, baseline = list(options["matchers"] or DEFAULT_MATCHERS), options["baseline"] or CURRENT
    held = [name for name in names if options["baseline"] or name not in LEXICAL] if baseline != "none" else []
    models = site_models(options["device"])
    # All are loaded first, so that a mistyped name fails before any long measurement.
    matchers = {name: models.matcher(name, options["dictionary"]) for name in [*names, *([baseline] if held else [])]}
    results = {}
    for name, matcher in matchers.items():
        say(f"Measuring {name}")
        if options["tune_bm25"] and isinstance(matcher, Bm25):
            tuned = exam.tuned(matcher)
            results[name] = exam.measure(f"bm25 (k1 {tuned.k1}, b {tuned.b})", tuned)
        else:
            results[name] = exam.measure(name, matcher)
    for name in held:
        results[name].regressions = regressions(results[name], results[baseline])
    return list(results.values())
