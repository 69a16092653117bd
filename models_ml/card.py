"""What a model folder says about itself. Reading it needs neither the weights nor PyTorch."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from models_ml.encoders.base import ModelError

CARD = "duizhao.json"
BERT, BILSTM, CROSS_ENCODER, FUSION = "bert", "bilstm", "cross-encoder", "fusion"
KINDS = (BERT, BILSTM, CROSS_ENCODER, FUSION)
MOST_TOKENS = 512
POOLING_FLAG = re.compile(r"pooling_mode_(.+?)(?:_tokens?)?")


@dataclass(frozen=True)
class ModelCard:
    kind: str
    max_tokens: int = 128
    fold_case: bool = True
    pooling: str = "mean"
    """mean or cls for BERT, attention for the BiLSTM."""
    network: dict[str, Any] = field(default_factory=dict)
    """The sizes that the weights do not give, or a fusion's coefficients."""
    threshold: float | None = None
    """The cosine, or the probability, from which a pair counts as similar."""
    scores: dict[str, float] = field(default_factory=dict)
    """Measured on the validation data."""
    training: dict[str, Any] = field(default_factory=dict)


def read_card(folder: Path) -> ModelCard:
    """The folder's own card, or one inferred from a Hugging Face or sentence-transformers model's files."""
    if not (folder / CARD).is_file():
        return _inferred(folder)
    try:
        card = ModelCard(**read_json(folder / CARD))
    except TypeError as error:
        raise ModelError(f"{folder / CARD} is not a model card that this version can read: {error}") from error
    if card.kind not in KINDS:
        raise ModelError(f"{folder / CARD} names an unknown kind of model: {card.kind}")
    return card


def write_card(folder: Path, card: ModelCard) -> None:
    (folder / CARD).write_text(json.dumps(asdict(card), ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"{path} is missing or damaged. Copy the model's whole folder again.") from error


def _inferred(folder: Path) -> ModelCard:
    def optional(name: str) -> dict[str, Any]:
        return dict(read_json(folder / name)) if (folder / name).is_file() else {}

    config, sentence = read_json(folder / "config.json"), optional("sentence_bert_config.json")
    classifies = any(name.endswith("ForSequenceClassification") for name in config.get("architectures") or [])
    pooling = _pooling(folder, optional("1_Pooling/config.json"))
    limits = (
        MOST_TOKENS,
        sentence.get("max_seq_length"),
        config.get("max_position_embeddings"),
        optional("tokenizer_config.json").get("model_max_length"),
    )
    return ModelCard(
        kind=CROSS_ENCODER if classifies else BERT,
        max_tokens=int(min(limit for limit in limits if limit)),
        # A model that was trained on cased text is given cased text.
        fold_case=bool(sentence.get("do_lower_case")),
        pooling=pooling,
    )


def _pooling(folder: Path, config: dict[str, Any]) -> str:
    """Refuses a sentence-transformers model with steps that are not run here, whose vectors would silently differ."""
    modules = read_json(folder / "modules.json") if (folder / "modules.json").is_file() else []
    steps = {module["type"].rpartition(".")[2] for module in modules} - {"Transformer", "Pooling", "Normalize"}
    # Older versions write a flag for each mode, and newer ones the mode's name.
    flags = [found[1] for name, on in config.items() if on and (found := POOLING_FLAG.fullmatch(name))]
    mode = "+".join(flags) or str(config.get("pooling_mode", "mean"))
    if steps or mode not in ("mean", "cls"):
        raise ModelError(
            f"The model in {folder} uses {', '.join(sorted(steps)) or f'{mode} pooling'}, which is not supported. "
            "Choose an encoder with mean or first-token pooling and no further layers."
        )
    return mode
