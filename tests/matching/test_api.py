import pytest

from checker.api.tokens import create_token
from checker.matching.feedback import training_pairs


@pytest.fixture
def post(client, owner):
    headers = {"Authorization": f"Bearer {create_token(owner, 'test')}"}
    return lambda path, **body: client.post(f"/api/v1/{path}", body, "application/json", headers=headers)


def test_similarity_gives_the_four_figures(post, client):
    same = post("similarity", text_a="怎么退款", text_b="怎么退款").json()
    assert same == pytest.approx({"score": 1, "cosine": 1, "euclidean": 0, "manhattan": 0}, abs=1e-5)
    assert post("similarity", text_a="怎么退款", text_b="今天\x00", with_probability=True).json()["probability"] < 0.2
    assert client.post("/api/v1/similarity", {"text_a": "甲", "text_b": "乙"}, "application/json").status_code == 401


def test_similarity_refusals(post, settings, tmp_path):
    assert post("similarity", text_a="甲").status_code == 422
    assert post("similarity", text_a="甲", text_b="乙" * 10_001).status_code == 422
    assert post("similarity", text_a="甲", text_b=" ").json()["error"]["message"] == "A text is empty."
    settings.MODEL = str(tmp_path / "missing")
    assert post("similarity", text_a="甲", text_b="乙").status_code == 503


def test_search_and_feedback(post, questions, library):
    reply = post(f"libraries/{questions.pk}/search", query="如何修改支付密码", k=1).json()
    [best] = reply["results"]
    assert (best["text"], reply["stage"], reply["failed"]) == ("支付密码怎么重置", "fusion", None)
    place = {name: best[name] for name in ("source", "start", "end")}
    assert post("search/feedback", query="如何修改支付密码", right=True, **place).status_code == 204
    assert post("similarity/feedback", text_a="退货", text_b="换货", similar=False).status_code == 204
    assert list(training_pairs()) == [("如何修改支付密码", "支付密码怎么重置", 1), ("退货", "换货", 0)]
    for closed in (library.pk, 10**30):
        assert post(f"libraries/{closed}/search", query="河道").status_code == 404
