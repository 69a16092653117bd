"""Repeats the experiments in docs/training.md: python -m benchmarks.training BENCH WORK [EXPERIMENT...]

BENCH holds the unpacked `pairs` and `zh-dev` sets. Models go to WORK, and one that is there is not trained again.
Every choice is made on validation data; a test set is read only by `evaluate`.
"""

import argparse
import io
import json
import os
import statistics
from dataclasses import dataclass
from pathlib import Path

import django
from django.core.management import call_command

SEEDS = (1, 2, 3)
SMALL_BILSTM = "--kind bilstm --embedding 64 --hidden 64 --layers 1 --epochs 2 --learning-rate 3e-3"


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path

    def pairs(self, name: str) -> Path:
        return self.data / "pairs" / f"{name}.tsv"

    def make(self, command: str, name: str, options: str, *paths: str | Path) -> Path:
        if not (output := self.work / name).exists():
            call_command(command, *map(str, paths), *options.split(), "--output", str(output))
        return output

    def evaluate(self, name: str, *arguments: str | Path) -> None:
        call_command("evaluate", *map(str, arguments), "--baseline=none", f"--report={self.work / name}.html")

    def afqmc(self) -> tuple[Path, Path]:
        """The training and validation files. AFQMC's test labels are not public, so its development set is the test."""
        folder = self.make(
            "prepare_pairs",
            "afqmc",
            "--test-share 0 --negatives 2.2 --hard-share 0",
            self.pairs("afqmc-train"),
            "--evaluation",
            self.pairs("afqmc-dev"),
        )
        return folder / "train.jsonl", folder / "validation.jsonl"


def stsb(bench: Bench) -> None:
    training, validation = bench.pairs("stsb-train"), bench.pairs("stsb-dev")
    model = bench.make("train", "stsb-bert", "--learning-rate 6e-5", training, "--validation", validation)
    bench.evaluate(
        "stsb",
        bench.pairs("stsb-test"),
        "edit",
        "jaccard",
        "tfidf",
        "bm25",
        "current",
        model,
        "--validation",
        validation,
        "--training",
        training,
    )


def afqmc(bench: Bench) -> None:
    training, validation = bench.afqmc()
    options = "--kind bilstm --epochs 3 --learning-rate 1e-3"
    model = bench.make("train", "afqmc-bilstm", options, training, "--validation", validation)
    bench.evaluate(
        "afqmc", bench.pairs("afqmc-dev"), "tfidf", "bm25", "current", model, "--validation", validation, "--tune-bm25"
    )


def lcqmc(bench: Bench) -> None:
    split = bench.make("prepare_pairs", "lcqmc", "--validation-share 0.15 --test-share 0.25", bench.pairs("lcqmc-dev"))
    training, validation, test = (split / f"{name}.jsonl" for name in ("train", "validation", "test"))
    options = "--kind cross-encoder --epochs 2 --batch-size 32 --learning-rate 6e-5"
    cross = bench.make("train", "lcqmc-cross", options, training, "--validation", validation)
    fusion = bench.make("train", "lcqmc-fusion", "--kind fusion", validation, "--cross-encoder", cross)
    bench.evaluate("lcqmc", test, "tfidf", "bm25", "current", fusion, "--ranking", "--validation", validation)


def distil(bench: Bench) -> None:
    """Then check zh-dev with DUIZHAO_MODEL set to the folder."""
    bench.make(
        "train", "distilled", "--distil --sentences 20000 --epochs 4 --layers 1", bench.data / "zh-dev" / "corpus"
    )


def adversarial(bench: Bench) -> None:
    training, validation = bench.afqmc()
    for name, option in (("plain", ""), ("scaled", "--adversarial scaled"), ("raw", "--adversarial raw")):
        aucs = []
        for seed in SEEDS:
            options = f"{SMALL_BILSTM} {option} --seed {seed}"
            model = bench.make("train", f"{name}-{seed}", options, training, "--validation", validation)
            arguments = (str(bench.pairs("afqmc-dev")), str(model), "--baseline=none", "--json")
            call_command("evaluate", *arguments, stdout=(printed := io.StringIO()))
            aucs.append(round(json.loads(printed.getvalue())["scores"]["auc"], 4))
        print(
            f"{name}: AUC {aucs}, mean {statistics.mean(aucs):.4f}, deviation {statistics.stdev(aucs):.4f}", flush=True
        )


EXPERIMENTS = {run.__name__: run for run in (stsb, afqmc, lcqmc, distil, adversarial)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("experiments", nargs="*", help=f"of {', '.join(EXPERIMENTS)} (default: all)")
    arguments = parser.parse_args()
    if unknown := set(arguments.experiments) - set(EXPERIMENTS):
        parser.error(f"unknown experiments: {', '.join(unknown)}")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "plagiarism_site.settings")
    os.environ["DUIZHAO_DATA_DIR"] = str(arguments.work / "site")
    django.setup()
    for name in arguments.experiments or EXPERIMENTS:
        EXPERIMENTS[name](Bench(arguments.bench, arguments.work))


if __name__ == "__main__":
    main()
