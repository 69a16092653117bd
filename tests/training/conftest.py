import pytest
import torch

from tests.encoders import tiny
from tests.training import toy


@pytest.fixture(autouse=True)
def one_thread():
    """Threads only slow networks as small as these."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny.transformer(tmp_path_factory.mktemp("bert"))


@pytest.fixture
def site(db, settings, tmp_path, bert):
    """A site whose model in use is a small BERT with random weights."""
    settings.MODEL, settings.MODEL_CACHE = str(bert), tmp_path / "cache"


@pytest.fixture
def train(site, tmp_path):
    """Runs `train` on the toy task and returns the model's folder."""
    training, validation = toy.pair_file(tmp_path / "a.jsonl", 192), toy.pair_file(tmp_path / "b.jsonl", 60, seed=1)

    def run(*options, name="model"):
        defaults = "--batch-size 32 --learning-rate 1e-2 --epochs 3 --precision float32"
        toy.run("train", training, "--validation", validation, defaults, *options, "--output", tmp_path / name)
        return tmp_path / name

    return run
