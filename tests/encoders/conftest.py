import pytest
from django.conf import settings

from models_ml.encoders import DEFAULT_MODEL, load_encoder
from tests.encoders import tiny


@pytest.fixture(scope="session")
def encoder():
    return load_encoder(DEFAULT_MODEL, settings.MODEL_CACHE, device="cpu")


@pytest.fixture
def bert(tmp_path):
    return tiny.transformer(tmp_path / "bert")


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"
