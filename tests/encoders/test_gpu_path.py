"""The GPU's code, run on the CPU where there is no card."""

import pytest
import torch

from models_ml.distances import cosine
from models_ml.encoders import ModelError, gpu, prepare
from models_ml.encoders.serving import DualEncoder
from models_ml.networks import load_network
from tests.encoders import tiny

pytestmark = pytest.mark.once

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
TEXTS = tiny.random_texts(90)


@pytest.mark.parametrize("make", [tiny.transformer, tiny.bilstm])
def test_half_precision_agrees_with_the_original(tmp_path, make, monkeypatch):
    monkeypatch.setattr(gpu, "CHUNK_TEXTS", 40)
    monkeypatch.setattr(gpu, "BATCH_TOKENS", 500)
    encoder = DualEncoder("tiny", gpu.TorchRunner(make(tmp_path), DEVICE))
    assert encoder.precision == "half"
    assert cosine(encoder.encode(TEXTS), tiny.original_vectors(tmp_path, TEXTS)).min() > 0.9999


def test_gpu_and_cpu_workers_name_a_model_alike(bert, cache):
    assert gpu.TorchRunner(bert, DEVICE).fingerprint == prepare(str(bert), cache)


def test_batches_hold_each_row_once_within_the_budget(bert):
    runner = gpu.TorchRunner(bert, DEVICE)
    runner.batch_tokens = 200
    rows, found = runner.tokenizer.encode(TEXTS), []
    for batch in runner.batches(rows):
        assert batch.ids.shape[1] % 8 == 0 and batch.ids.numel() <= 200
        found += [(int(n), ids[mask == 1].tolist()) for n, ids, mask in zip(*vars(batch).values(), strict=True)]
    assert sorted(found) == list(enumerate(rows))


def limit_memory(runner, tokens):
    def allocate(_, inputs):
        if inputs[0].numel() > tokens:
            raise torch.OutOfMemoryError

    runner.network.register_forward_pre_hook(allocate)


def test_batches_shrink_when_memory_runs_out(bert):
    runner = gpu.TorchRunner(bert, DEVICE)
    limit_memory(runner, 300)
    assert cosine(DualEncoder("tiny", runner).encode(TEXTS), tiny.original_vectors(bert, TEXTS)).min() > 0.9999
    assert runner.batch_tokens <= 300
    limit_memory(runner, 0)
    with pytest.raises(ModelError, match="no memory left"):
        DualEncoder("tiny", runner).encode(TEXTS)


def test_a_model_that_overflows_half_precision_runs_in_full(bert, tmp_path):
    network = load_network(bert)
    network.project_to(16)
    network.token_table().weight.data *= 1e6
    network.save(tmp_path / "large")
    encoder = DualEncoder("tiny", gpu.TorchRunner(tmp_path / "large", DEVICE))
    assert encoder.precision == "float"
    assert cosine(encoder.encode(TEXTS), tiny.original_vectors(tmp_path / "large", TEXTS)).min() > 0.9999
