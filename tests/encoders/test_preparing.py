import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from models_ml.card import read_card, write_card
from models_ml.encoders import DEFAULT_MODEL, ModelError, cpu, load_encoder, prepare
from models_ml.encoders.cache import PROJECT_ROOT
from models_ml.encoders.hub import model_folder
from models_ml.encoders.manifest import fingerprint
from tests.encoders import tiny

pytestmark = pytest.mark.once

LOAD = """
import logging, pathlib, sys
logging.basicConfig(level="INFO")
from models_ml.encoders import load_encoder
assert "numpy" not in sys.modules
print(load_encoder(sys.argv[1], pathlib.Path(sys.argv[2]), device="cpu").encode(["河道"]).tolist())
assert not {"torch", "transformers", "huggingface_hub", "onnx"} & set(sys.modules)
"""


def start_loading(folder, cache):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [sys.executable, "-c", LOAD, folder, cache], cwd=PROJECT_ROOT, start_new_session=True, **pipes
    )


def test_after_a_kill_one_of_several_processes_exports(bert, cache):
    killed = start_loading(bert, cache)
    while not list(cache.glob("*/partial-*/model/*")) and killed.poll() is None:
        time.sleep(0.002)
    os.killpg(killed.pid, signal.SIGKILL)
    killed.communicate()

    processes = [start_loading(bert, cache) for _ in range(3)]
    outputs, logs = zip(*(process.communicate() for process in processes), strict=True)
    assert [process.returncode for process in processes] == [0, 0, 0], logs
    assert len(set(outputs)) == 1
    assert "".join(logs).count("as int8 ONNX") == 1
    assert not list(cache.glob("*/partial-*"))


def test_a_prepared_model_needs_no_network(encoder, settings, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **_: attempts.append(arguments) or [])
    assert prepare(DEFAULT_MODEL, settings.MODEL_CACHE) == encoder.fingerprint
    assert (model_folder(DEFAULT_MODEL) / "config.json").is_file()
    assert not attempts


def test_a_damaged_export_is_made_again(bert, cache):
    first = load_encoder(str(bert), cache)
    expected = first.encode(["河道"])
    (first.runner.folder / "model.onnx").write_bytes(b"torn")
    assert np.array_equal(load_encoder(str(bert), cache).encode(["河道"]), expected)


def test_a_changed_folder_is_exported_again(bert, cache):
    before = prepare(str(bert), cache)
    tiny.transformer(bert, seed=1)
    assert prepare(str(bert), cache) != before
    assert len(list(cache.glob("*/*-int8"))) == 1


def test_a_processor_that_gets_int8_wrong_uses_float(bert, cache, monkeypatch):
    right = cpu.OnnxRunner.run_rows

    def wrong(runner, rows):
        return right(runner, rows) if runner.precision == "float" else right(runner, rows).clip(-0.3, 0.3)

    monkeypatch.setattr(cpu.OnnxRunner, "run_rows", wrong)
    encoder = load_encoder(str(bert), cache)
    assert encoder.precision == "float"
    assert encoder.encode(["河道"]) == pytest.approx(tiny.original_vectors(bert, ["河道"]), abs=1e-4)


def test_the_fingerprint_follows_what_decides_a_vector(bert, tmp_path):
    card, copy = read_card(bert), shutil.copytree(bert, tmp_path / "copy")
    write_card(copy, replace(card, threshold=0.7, scores={"spearman": 0.8}))
    assert fingerprint(copy, read_card(copy)) == fingerprint(bert, card)
    assert fingerprint(bert, replace(card, max_tokens=32)) != fingerprint(bert, card)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", b"cut short", "weights are damaged"),
        ("tokenizer.json", None, "tokenizer.json is missing or damaged"),
        ("config.json", b"{", "config.json is missing or damaged"),
    ],
)
def test_a_broken_folder_is_explained(bert, cache, file, content, message):
    (bert / file).write_bytes(content) if content else (bert / file).unlink()
    with pytest.raises(ModelError, match=message):
        load_encoder(str(bert), cache)


def test_bad_settings_are_explained(bert, tmp_path, cache, monkeypatch):
    with pytest.raises(ModelError, match="There is no folder"):
        load_encoder(str(tmp_path / "missing"), cache)
    with pytest.raises(ModelError, match="no device 'tpu'"):
        load_encoder(str(bert), cache, device="tpu")
    with pytest.raises(ModelError, match="Cannot write to the model cache"):
        load_encoder(str(bert), bert / "config.json")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match=r"could not be downloaded.*HF_ENDPOINT"):
        load_encoder("no-such/model", cache)
