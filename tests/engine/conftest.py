import pytest
from django.conf import settings

from checker.engine.detector import Detector
from tests.encoders.conftest import encoder  # noqa: F401
from tests.index.conftest import make_index  # noqa: F401


@pytest.fixture(scope="session")
def detector(encoder):  # noqa: F811
    return Detector(encoder, settings.MODEL_CACHE)
