"""Exports a model for the CPU: `python -m models_ml.encoders.exporting SOURCE TARGET PRECISION`.

It is a process of its own so that the one that needs the model keeps neither PyTorch nor the float weights in memory.
"""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from safetensors import SafetensorError

from models_ml.card import read_card, write_card
from models_ml.encoders import samples
from models_ml.encoders.base import ModelError
from models_ml.encoders.direct import DirectExport, is_plain_bert
from models_ml.encoders.hub import TOKENIZER_FILES
from models_ml.encoders.lean import load_lean, write_lean
from models_ml.encoders.manifest import GRAPH, Manifest, fingerprint, sample_rows


def export(source: Path, target: Path, precision: str) -> None:
    card = read_card(source)
    with ThreadPoolExecutor(1) as pool:
        identity = pool.submit(fingerprint, source, card)
        write_card(target, card)
        for name in TOKENIZER_FILES:
            if (source / name).is_file():
                shutil.copyfile(source / name, target / name)
        write_lean(target)
        tokenizer = load_lean(target)
        probes = sample_rows(tokenizer, card)
        traced = not is_plain_bert(source, card)
        if traced:
            from models_ml.encoders.traced import write_traced

            expected = write_traced(source, target / GRAPH, precision, probes)
        else:
            calibration = sample_rows(tokenizer, card, samples.CALIBRATION)
            expected = DirectExport(source, card, tokenizer).write(target / GRAPH, precision, calibration, probes)
    Manifest(identity.result(), traced, probes, expected.tolist()).write(target)


def main() -> None:
    source, target, precision = sys.argv[1:]
    try:
        export(Path(source), Path(target), precision)
    except (ModelError, OSError) as error:
        sys.exit(str(error).replace(target, source))
    except (KeyError, SafetensorError) as error:
        sys.exit(f"Its weights are damaged or incomplete ({error}). Copy the model's whole folder again.")


if __name__ == "__main__":
    main()
