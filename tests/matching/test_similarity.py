import pytest
from django.urls import reverse

from checker.matching import registry
from checker.matching.served import Lineup
from checker.matching.similarity import NO_PROBABILITY, SHORTENED, compare_texts
from tests import helpers

NEGATED = ("我不喜欢这款手机", "我喜欢这款手机")


def test_a_negated_pair_is_close_but_unlikely_to_mean_the_same(db):
    negated = compare_texts(*NEGATED, with_probability=True)
    reworded = compare_texts("如何修改支付密码", "支付密码怎么重置", with_probability=True)
    assert negated.cosine == pytest.approx(0.59, abs=0.02)
    assert negated.probability < 0.3 and reworded.probability > 0.5


def test_the_active_model_answers(register):
    before = compare_texts(*NEGATED)
    registry.activate(user=None, model=register("small"))
    after = compare_texts(*NEGATED)
    assert after.model == "small" and after.cosine != before.cosine


def test_the_reply_says_what_was_left_out(db, monkeypatch):
    monkeypatch.setattr(Lineup, "fusion", lambda _: 1 / 0)
    reply = compare_texts(helpers.RIVER * 3, helpers.RIVER, with_probability=True)
    assert (reply.notices, reply.probability) == ([SHORTENED, NO_PROBABILITY], None)


def test_the_page(owner, client_of, settings, tmp_path):
    def post(text_a, text_b="<b>河道</b>"):
        return client_of(owner).post(reverse("similarity"), {"text_a": text_a, "text_b": text_b})

    page = post("河道").text
    assert "1.000" in page and "<b>河道" not in page
    assert post("  ").status_code == post("河" * 10_001).status_code == 400
    settings.MODEL = str(tmp_path / "missing")
    response = post("河道")
    assert response.status_code == 503 and "not available" in response.text and str(tmp_path) not in response.text
