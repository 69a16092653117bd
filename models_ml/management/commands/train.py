from __future__ import annotations

import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings as site
from django.core.management.base import CommandError
from django.utils.module_loading import import_string

from models_ml.card import BERT, BILSTM, FUSION, KINDS, ModelCard, read_card
from models_ml.encoders import DEFAULT_MODEL, load_encoder
from models_ml.encoders.hub import model_folder
from models_ml.errors import InputError
from models_ml.management.base import SIMILAR_FROM_HELP, ModelCommand, between, read_all, site_models
from models_ml.training.settings import ADVERSARIAL, DISTANCES, VECTOR_LOSSES, Settings

if TYPE_CHECKING:
    from models_ml.training.runs import Run


def numbers(text: str) -> tuple[float, ...]:
    return tuple(float(part) for part in text.split(","))


TUNABLE: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("learning-rate", "margin", "xi", "epsilon", "scale", "dropout"), float),
    **dict.fromkeys(("bands", "class-weights"), numbers),
}


class Command(ModelCommand):
    help = "Train a Siamese BiLSTM, a BERT dual encoder, a cross-encoder or a fusion, or distil an encoder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", nargs="*", type=Path, metavar="FILE", help="labelled pairs; with --distil, text files or folders")
        add("--output", "-o", type=Path, required=True, metavar="FOLDER", help="a new folder for the model")
        add("--kind", choices=KINDS, help="default: that of --from; else bert, or bilstm with --distil")
        add("--from", dest="start", metavar="MODEL", help="current, or the name or folder of a model to start from")
        add("--validation", type=Path, action="append", metavar="FILE", help="default: a tenth of the pairs")
        add("--similar-from", type=float, metavar="LABEL", help=SIMILAR_FROM_HELP)
        add("--restart", action="store_true", help="discard an interrupted run instead of resuming it")
        self._add_optimiser(parser.add_argument_group("optimiser").add_argument)
        self._add_losses(parser.add_argument_group("loss").add_argument)
        self._add_network(parser.add_argument_group("network").add_argument)
        add = parser.add_argument_group("distillation").add_argument
        add("--distil", "--distill", action="store_true", help="learn a teacher's vectors of the files or the corpus")
        add("--teacher", default="current", metavar="MODEL", help="default: the model in use")
        add("--library", metavar="NAME", help="use only this library of the corpus")
        add("--sentences", type=between(int, 20), default=200_000, help="sample at most this many (default: 200000)")
        add = parser.add_argument_group("fusion").add_argument
        add("--encoder", default="current", metavar="MODEL", help="default: the model in use")
        add("--cross-encoder", metavar="MODEL", help="default: none")

    def _add_optimiser(self, add: Callable[..., object]) -> None:
        add("--epochs", type=int, help="at most (default: 30 for a new BiLSTM, 3 for BERT)")
        add("--patience", type=int, help="stop after this many epochs without a better score (default: 3)")
        add("--batch-size", type=int, help="default: 128 for the BiLSTM, 64 for BERT")
        add("--learning-rate", type=float, help="default: 3e-4 for the BiLSTM, 2e-5 for BERT; lower when adapting")
        add("--clip", type=float, help="the largest gradient norm (default: 3 for the BiLSTM, 1 for BERT)")
        add("--seed", type=int, help="default: 0")
        add("--device", help="auto, cpu, cuda or cuda:N")
        add("--precision", choices=("auto", "float32"), help="auto uses bfloat16 where the hardware has it")
        add("--tune", nargs="+", action="append", metavar=("NAME", "VALUE"), help=f"try each: {', '.join(TUNABLE)}")

    def _add_losses(self, add: Callable[..., object]) -> None:
        add("--loss", choices=(*VECTOR_LOSSES, "cross-entropy"), help="default: contrastive; cosent for graded labels")
        add("--distance", choices=DISTANCES, help="for the contrastive and graded losses (default: euclidean)")
        add("--margin", type=float, help="default: 1 for the contrastive loss, 0.3 for the triplet loss")
        add("--xi", type=float, help="ξ of the exponential distance (default: 0.1)")
        add("--bands", type=numbers, metavar="L0,LOW,MIDDLE,L1", help="of the graded loss (default: equal bands)")
        add("--class-weights", type=numbers, metavar="W,W,W,W", help="of the graded loss, nearest class first")
        add("--scale", type=float, help="of the cosent loss (default: 10)")
        add("--adversarial", nargs="?", const="scaled", choices=ADVERSARIAL, help="a method in a patent application")
        add("--epsilon", type=float, help="the norm of a scaled perturbation (default: 1)")

    def _add_network(self, add: Callable[..., object]) -> None:
        add("--max-tokens", type=int, help="default: 64 for the BiLSTM; BERT's own")
        add("--projection", nargs="?", type=int, const=256, metavar="SIZE", help="project the vectors (default: 256)")
        add("--dictionary", type=Path, metavar="FILE", help="words that the BiLSTM keeps whole, one a line")
        add("--train-embeddings", action="store_true", help="also train BERT's token table")
        add("--embedding", type=int, help="a new BiLSTM's word vector size (default: 200)")
        add("--hidden", type=int, help="a new BiLSTM's size in each direction (default: 256)")
        add("--layers", type=int, help="a new BiLSTM's layers (default: 2)")
        add("--dropout", type=float, help="default: 0.3 for the BiLSTM; BERT's own; 0 when distilling")

    def handle(self, *args: Any, **options: Any) -> None:
        options["distil"] = options["distil"] or options["loss"] == "distillation"
        try:
            card = _train(options)
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Repeat the command to resume.", returncode=130) from None
        summary = {"output": str(options["output"]), "kind": card.kind, "threshold": card.threshold, **card.scores}
        self.stdout.write(json.dumps(summary, ensure_ascii=False))


def _train(options: dict[str, Any]) -> ModelCard:
    settings, grid = _settings(options), _grid(options["tune"] or [])
    if grid and (options["distil"] or settings.kind == FUSION):
        raise InputError("--tune applies only to networks that are trained on labelled pairs.")
    validation = read_all(options["validation"])
    pairs = [] if options["distil"] else read_all(options["files"])
    if not pairs and not options["distil"]:
        raise InputError("Give a file of labelled pairs, or --distil to learn from unlabelled text.")
    if settings.kind == FUSION:
        from models_ml.training.fusion import train_fusion

        parts = site_models(options["device"]).parts(options["encoder"], options["cross_encoder"])
        return train_fusion(settings, Path(options["output"]), parts, pairs, validation)

    from models_ml.training.distillation import sample_sentences
    from models_ml.training.runs import distil, train
    from models_ml.training.tuning import tune

    run = _run(options)
    if options["distil"]:
        sentences = sample_sentences(_texts(options), options["sentences"], settings.seed)
        teacher = load_encoder(site_models().resolve(options["teacher"]), site.MODEL_CACHE, device=run.device)
        return distil(settings, run, teacher, sentences, validation)
    return tune(settings, run, grid, pairs, validation) if grid else train(settings, run, pairs, validation)


def _run(options: dict[str, Any]) -> Run:
    from models_ml.training.runs import Run

    return Run(Path(options["output"]), options["device"] or site.DEVICE, options["restart"])


def _settings(options: dict[str, Any]) -> Settings:
    from models_ml.textfiles import read_dictionary

    chosen = {field.name: options[field.name] for field in fields(Settings) if options[field.name] is not None}
    if "dictionary" in chosen:
        chosen["dictionary"] = tuple(read_dictionary(Path(chosen["dictionary"])))
    if options["distil"]:
        chosen.setdefault("loss", "distillation")
        if chosen["loss"] != "distillation":
            raise InputError("--distil has its own loss. Leave --loss out.")
    if "start" in chosen:
        chosen["start"] = site_models().resolve(chosen["start"])
        chosen.setdefault("kind", read_card(model_folder(chosen["start"])).kind)
    if chosen.setdefault("kind", BILSTM if options["distil"] else BERT) not in (BILSTM, FUSION):
        chosen.setdefault("start", DEFAULT_MODEL)
    settings = Settings(**chosen)
    settings.check()
    return settings


def _grid(requests: list[list[str]]) -> dict[str, list[Any]]:
    grid = {}
    for name, *values in requests:
        if name not in TUNABLE or not values:
            raise InputError(f"--tune takes one of {', '.join(TUNABLE)}, and then the values to try.")
        try:
            grid[name.replace("-", "_")] = [TUNABLE[name](value) for value in values]
        except ValueError as error:
            raise InputError(f"--tune {name} takes numbers: {error}") from error
    return grid


def _texts(options: dict[str, Any]) -> Iterator[str]:
    from models_ml.textfiles import read_text

    if options["library"] or not options["files"]:
        yield from import_string(site.CORPUS_TEXTS)(options["library"])
    for path in map(Path, options["files"]):
        yield from map(read_text, sorted(path.rglob("*.txt")) if path.is_dir() else [path])
