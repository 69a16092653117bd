"""The default encoder beside sentence-transformers, on the CPU and on a CUDA card if there is one."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.inside import seconds
from checker.engine import examples
from models_ml.distances import cosine
from models_ml.encoders import DEFAULT_MODEL, choose_device, load_encoder
from models_ml.encoders.hub import model_folder

CPU_SENTENCES, GPU_SENTENCES = 300, 60_000
LOAD = "import pathlib, sys, models_ml.encoders as e; e.prepare(e.DEFAULT_MODEL, pathlib.Path(sys.argv[1]))"


def sentences(count: int) -> list[str]:
    """Distinct Chinese sentences of about 55 characters, put together from the clauses of our own examples."""
    texts = [text for passage in examples.passages() for text in (*passage.source, *passage.honest)]
    clauses = [clause for text in texts for clause in text.rstrip("。").split("，") if not clause.isascii()]
    chance, made = random.Random(0), set[str]()
    while len(made) < count:
        made.add("，".join(chance.sample(clauses, chance.randint(2, 6))) + "。")
    return chance.sample(sorted(made), count)


def on_cpu(folder: str, cache: Path) -> dict[str, float]:
    from sentence_transformers import SentenceTransformer

    def load() -> None:
        subprocess.run([sys.executable, "-c", LOAD, cache], check=True)

    figures = {"first load, with the export (s)": seconds(load, 1), "load in a new process (s)": seconds(load, 3)}
    texts, encoder = sentences(CPU_SENTENCES), load_encoder(DEFAULT_MODEL, cache, device="cpu")
    ours = len(texts) / seconds(lambda: encoder.encode(texts), 3)
    original = SentenceTransformer(folder, device="cpu")
    expected = original.encode(texts[:64])
    theirs = len(texts) / seconds(lambda: original.encode(texts), 1)
    return figures | {
        "CPU (sentences/s)": ours,
        "CPU, sentence-transformers (sentences/s)": theirs,
        "CPU, speed-up (times)": ours / theirs,
        "CPU, mean cosine to the original": float(cosine(encoder.encode(texts[:64]), expected).mean()),
    }


def on_gpu(folder: str, cache: Path) -> dict[str, float]:
    import torch
    from sentence_transformers import SentenceTransformer

    texts, card = sentences(GPU_SENTENCES), torch.cuda.get_device_name()
    encoder, original = load_encoder(DEFAULT_MODEL, cache, device="cuda"), SentenceTransformer(folder, device="cuda")
    timed: dict[str, Callable[[], object]] = {
        card: lambda: encoder.encode(texts),
        f"{card}, sentence-transformers": lambda: original.encode(texts),
        f"{card}, the same in half precision by 512": lambda: original.half().encode(texts, batch_size=512),
    }
    return {f"{label} (sentences/s)": len(texts) / seconds(work, 3) for label, work in timed.items()}


def measure() -> dict[str, float]:
    folder = str(model_folder(DEFAULT_MODEL))
    with tempfile.TemporaryDirectory() as cache:
        return on_cpu(folder, Path(cache)) | (on_gpu(folder, Path(cache)) if choose_device() == "cuda" else {})


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{label}: {figure:.4g}")
