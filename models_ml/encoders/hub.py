"""Finds a model's files: in a folder, among earlier downloads, or on the Hugging Face hub."""

import re
from pathlib import Path

from models_ml.encoders.base import ModelError

HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
WEIGHTS, PROJECTION = "model.safetensors", "projection.safetensors"
PIECE_FILES = ("tokenizer.json", "vocab.txt", "tokenizer_config.json", "special_tokens_map.json")
TOKENIZER_FILES = (*PIECE_FILES, "vocabulary.json", "dictionary.txt")
# All that is ever fetched, stored or read. Pickled weights can run code when loaded, so they are not among them.
MODEL_FILES = (
    WEIGHTS,
    PROJECTION,
    *TOKENIZER_FILES,
    "duizhao.json",
    "config.json",
    "modules.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
)


def model_folder(name_or_folder: str | Path) -> Path:
    """The folder with the model's files. The network is used only if there is no copy on this machine.

    Downloads go to Hugging Face's own cache (`HF_HOME`), which outlives a data folder.
    """
    folder = Path(name_or_folder).expanduser()
    if not folder.is_dir():
        folder = _from_hub(str(name_or_folder))
    if not (folder / WEIGHTS).is_file():
        raise ModelError(f"{name_or_folder} has no {WEIGHTS}. Give a model that was saved in the safetensors format.")
    return folder


def _from_hub(name: str) -> Path:
    if not HUB_NAME.fullmatch(name):
        raise ModelError(f"There is no folder {name}. Give a model's folder, or its name on the Hugging Face hub.")
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=list(MODEL_FILES), local_files_only=True))
        if (folder / WEIGHTS).is_file():
            return folder
    except OSError:
        pass  # Not downloaded yet, or only in part.
    try:
        return Path(snapshot_download(name, allow_patterns=list(MODEL_FILES)))
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise ModelError(
            f"The model {name} is not a folder on this machine and could not be downloaded ({type(error).__name__}). "
            "Check the name and the connection, set HF_ENDPOINT to a mirror, or copy the model's folder here "
            "and give its path."
        ) from error
