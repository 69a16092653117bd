import pytest

from checker.matching import registry, vectors
from checker.models import TrainedModel
from tests import helpers
from tests.encoders import tiny

QUESTIONS = {
    "password.txt": "支付密码怎么重置",
    "refund.txt": "退回货款的相关流程",
    "exchange.txt": "如何申请换货",
    "delivery.txt": "快递一般几天能送到",
}


@pytest.fixture(autouse=True)
def patient_stages(settings):
    settings.MATCHING_STAGE_SECONDS = 300
    vectors._load.cache_clear()  # Each test's database uses the same ids again.


@pytest.fixture
def questions(db):
    return helpers.make_library("Questions", QUESTIONS | helpers.SOURCES, readable=True)


@pytest.fixture
def register(db, tmp_path):
    """Gives a small model that is registered and marked ready, without the worker's slower measuring."""

    def make(name, write=tiny.transformer, **options):
        registry.configured_model()
        model = registry.register_folder(user=None, folder=write(tmp_path / name, **options), name=name)
        TrainedModel.objects.update(state="ready")
        model.refresh_from_db()
        return model

    return make
