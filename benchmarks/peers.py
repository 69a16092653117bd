"""The two yardsticks' accuracy on zh-dev: python -m benchmarks.peers

The sentence-transformers recipe gets its vectors from our int8 export of the same encoder, which is quicker.
"""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from benchmarks.accuracy import show_scores
from benchmarks.commands import MODEL_CACHE, SHARED, unpack
from models_ml.encoders import DEFAULT_MODEL, load_encoder


def main(folder: Path) -> None:
    peers, encoder = runpy.run_path(str(SHARED / "peers.py")), load_encoder(DEFAULT_MODEL, MODEL_CACHE)
    corpus, submissions = (peers["read"](folder / name) for name in ("corpus", "submissions"))
    model = SimpleNamespace(encode=lambda texts, **_: encoder.encode(texts))
    for name, arguments in (("Rule13", [corpus]), ("Sbert", [corpus, model])):
        peer = peers[name](*arguments)
        lines = [{"document": document, "matches": peer.check(text)} for document, text in submissions.items()]
        show_scores(name, folder / "truth.json", lines)


if __name__ == "__main__":
    with TemporaryDirectory(prefix="duizhao-bench-") as temporary:
        unpack(Path(temporary), "zh-dev")
        main(Path(temporary, "zh-dev"))
