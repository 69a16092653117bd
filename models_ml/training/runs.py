"""Whole training runs: from pairs or plain text to a model's folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from models_ml.card import ModelCard
from models_ml.encoders import Encoder
from models_ml.errors import InputError
from models_ml.evaluation.pair_scores import settle_threshold
from models_ml.labels import Scale
from models_ml.networks import BiLstmEncoder, Network
from models_ml.pairs import Pair, texts_of
from models_ml.progress import say
from models_ml.training.checkpoint import Checkpoint
from models_ml.training.data import checked_data
from models_ml.training.distillation import start_from_words, teacher_vectors
from models_ml.training.loop import Loop
from models_ml.training.objectives import DistillationObjective, Objective, labelled_objective
from models_ml.training.runtime import seed_everything, training_device
from models_ml.training.settings import Settings
from models_ml.training.start import is_adapting, starting_network
from models_ml.training.validation import Validation, on_pairs, on_teacher
from models_ml.workspace import Workspace, fingerprint, workspace

MOST_HELD_BACK = 2000


@dataclass(frozen=True)
class Run:
    """Where and how a run happens, as against what it produces."""

    output: Path
    device: str = "auto"
    restart: bool = False


def train(settings: Settings, run: Run, pairs: Sequence[Pair], validation: Sequence[Pair] = ()) -> ModelCard:
    """Train on labelled pairs. Without validation pairs, a tenth of the others are held back."""
    with workspace(run.output, restart=run.restart) as work:
        data = checked_data(pairs, validation, settings)
        graded = len({pair.label for pair in pairs}) > 2
        settings = settings.completed(adapting=is_adapting(settings), graded_labels=graded)
        seed_everything(settings.seed)
        network = starting_network(settings, texts_of(data.training)).to(training_device(run.device))
        objective = labelled_objective(network, data.training, data.scale, settings)
        measure = on_pairs(network, data.validation, data.scale, ranking=settings.loss == "triplet")
        key = fingerprint(settings, data.training, data.validation)
        return _fit(network, objective, measure, settings, work, key)


def distil(
    settings: Settings, run: Run, teacher: Encoder, sentences: Sequence[str], validation: Sequence[Pair] = ()
) -> ModelCard:
    """Teach a student the teacher's vectors. Validation pairs add a threshold and scores but choose nothing."""
    if settings.projection not in (None, teacher.dimension):
        raise InputError(f"A student takes its teacher's {teacher.dimension} dimensions. Leave --projection out.")
    # A student has to copy its teacher closely, and noise only slows that.
    settings = replace(settings, loss="distillation", projection=teacher.dimension, dropout=settings.dropout or 0.0)
    settings = settings.completed(adapting=is_adapting(settings), graded_labels=False)
    with workspace(run.output, restart=run.restart) as work:
        seed_everything(settings.seed)
        held = min(MOST_HELD_BACK, len(sentences) // 20 + 1)
        network = starting_network(settings, sentences[held:])
        labelled = None
        if validation:
            labelled = on_pairs(network, validation, Scale.of(validation, settings.similar_from), ranking=False)
        key = fingerprint(teacher.fingerprint, sentences)
        if isinstance(network, BiLstmEncoder) and not settings.start:
            start_from_words(network, teacher.encode, work.folder / f"{fingerprint(key, settings.dictionary)}.npy")
        rows = network.tokenizer.encode(sentences)
        vectors = teacher_vectors(teacher.encode, sentences, work.folder / f"{key}.npy")
        network.to(training_device(run.device))
        objective = DistillationObjective(rows[held:], torch.from_numpy(vectors[held:]))
        measure = on_teacher(network, rows[:held], vectors[:held], labelled)
        return _fit(network, objective, measure, settings, work, fingerprint(key, settings, validation))


def _fit(
    network: Network, objective: Objective, validation: Validation, settings: Settings, work: Workspace, key: str
) -> ModelCard:
    checkpoint = Checkpoint(work.folder / "checkpoint.safetensors", key)
    progress = Loop(network, objective, validation, settings, checkpoint).run()
    scores = dict(progress.history[progress.best_epoch - 1])
    del scores["loss"]
    threshold = settle_threshold(scores)
    if scores[validation.criterion] < progress.start[validation.criterion]:
        say(f"Warning: training made the validation {validation.criterion} worse than it was at the start.")
    record = {
        "settings": {**asdict(settings), "dictionary": len(settings.dictionary)},
        "examples": len(objective),
        "criterion": validation.criterion,
        "best_epoch": progress.best_epoch,
        "before": progress.start,
        "epochs": progress.history,
    }
    network.card = replace(network.card, threshold=threshold, scores=scores, training=record)
    network.cpu().save(work.result)
    return network.card
