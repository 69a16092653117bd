from __future__ import annotations

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.module_loading import import_string

from models_ml.errors import InputError
from models_ml.management.base import SIMILAR_FROM_HELP, ModelCommand, between, read_all, site_models

if TYPE_CHECKING:
    from models_ml.preparation.prepare import Recipe

NEGATIVES_PER_POSITIVE = {"pairs": 1.3, "ranking": 5.0}
CONFLICTS_SHOWN = 10


class Command(ModelCommand):
    help = "Turn labelled pairs into training, validation and test files that share no text, and report conflicts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add, share = parser.add_argument, between(float, 0, 1)
        add("files", nargs="*", type=Path, metavar="FILE", help="TSV, CSV or JSON Lines: text, text, label")
        add("--output", "-o", type=Path, required=True, metavar="FOLDER", help="a new folder for the splits and report")
        add("--feedback", action="store_true", help="also use reviewers' decisions and users' feedback on matches")
        add("--validation-share", type=share, default=0.1, help="default: 0.1")
        add("--test-share", type=share, default=0.1, help="default: 0.1")
        add("--evaluation", type=Path, action="append", metavar="FILE", help="pairs whose texts must be left out")
        add("--for", dest="purpose", choices=list(NEGATIVES_PER_POSITIVE), default="pairs", help="the kind of loss")
        add("--negatives", type=between(float, 0, 100), help="per positive (default: 1.3 for pairs, 5 for ranking)")
        add("--hard-share", type=share, default=0.3, help="the share of negatives that are mined (default: 0.3)")
        add("--neighbours", type=between(int, 1, 50), default=5, help="mine among this many nearest (default: 5)")
        add("--miner", default="bm25", metavar="MATCHER", help="bm25 (default), current, or a model's name or folder")
        add("--synonyms", type=Path, metavar="FILE", help="one group of synonyms a line, to add positives with")
        add("--dictionary", type=Path, metavar="FILE", help="words that BM25 keeps whole, one a line")
        add("--similar-from", type=float, metavar="LABEL", help=SIMILAR_FROM_HELP)
        add("--seed", type=int, default=0)

    def handle(self, *args: Any, files: list[Path], output: Path, **options: Any) -> None:
        from models_ml.pairs import Pair, write_pairs
        from models_ml.preparation.prepare import prepare
        from models_ml.progress import say
        from models_ml.workspace import workspace

        with workspace(Path(output)) as work:
            pairs = read_all(files)
            if options["feedback"]:
                pairs += [Pair(a, b, float(y), file="feedback") for a, b, y in import_string(settings.FEEDBACK_PAIRS)()]
            if not pairs:
                raise InputError(
                    "There are no pairs. Give a pair file, or --feedback once the site has collected some."
                )
            prepared = prepare(pairs, _recipe(options), read_all(options["evaluation"], labelled=False))
            for name, split in prepared.splits.items():
                write_pairs(work.result / f"{name}.jsonl", split)
            report = json.dumps({"counts": prepared.counts, **prepared.findings}, ensure_ascii=False, indent=2)
            (work.result / "report.json").write_text(report + "\n", encoding="utf-8")
        for group in prepared.findings["conflicts"][:CONFLICTS_SHOWN]:
            say("Conflict: " + "; ".join("{file}, line {line} says {label:g}".format(**pair) for pair in group))
        self.stdout.write(json.dumps({"output": str(output), **prepared.counts}, ensure_ascii=False))


def _recipe(options: dict[str, Any]) -> Recipe:
    from models_ml.preparation.negatives import Mix
    from models_ml.preparation.prepare import Recipe
    from models_ml.preparation.synonyms import read_synonyms

    if options["validation_share"] + options["test_share"] >= 1:
        raise InputError("--validation-share and --test-share together must leave some pairs to train on.")
    ratio = NEGATIVES_PER_POSITIVE[options["purpose"]] if options["negatives"] is None else options["negatives"]
    return Recipe(
        validation_share=options["validation_share"],
        test_share=options["test_share"],
        mix=Mix(ratio, options["hard_share"], options["neighbours"]),
        miner=site_models().matcher(options["miner"], options["dictionary"]),
        synonyms=read_synonyms(options["synonyms"]) if options["synonyms"] else {},
        similar_from=options["similar_from"],
        seed=options["seed"],
    )
