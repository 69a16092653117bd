import threading
from dataclasses import asdict

import pytest
from django.http import Http404
from django.urls import reverse

from checker.corpus.sources import add_texts, delete_sources, new_source
from checker.matching import registry, search, served, vectors
from checker.matching.ranking import Ranking
from checker.matching.search import search_library
from checker.models import SentenceVectors
from models_ml.card import FUSION, ModelCard, write_card
from models_ml.matchers.fusion import Fusion
from tests import helpers
from tests.encoders import tiny


@pytest.fixture
def ask(owner, questions):
    return lambda query, **options: search_library(user=owner, library=questions.pk, query=query, **options)


@pytest.fixture
def settled(ask):
    """`ask`, once a worker has made the library's vectors."""
    assert search.INCOMPLETE in ask("密码").notices
    helpers.run_jobs()
    return ask


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("如何修改支付密码", "password"),
        ("怎么退款", "refund"),
        ("怎麼退款", "refund"),
        ("蜜蜂用舞蹈告诉同伴食物的方向", "bees"),
        ("在河岸留出植被带可以挡住泥沙", "river"),
    ],
)
def test_finds_the_passage_in_other_words(settled, query, title):
    reply = settled(query, k=3)
    assert (reply.results[0].title, reply.stage, reply.failed, reply.notices) == (title, "fusion", None, [])
    assert len(reply.results) == 3
    assert sorted(-found.probability for found in reply.results) == [-found.probability for found in reply.results]


def test_the_encoder_recalls_what_shares_no_word(settled, monkeypatch):
    monkeypatch.setattr("checker.matching.recall.from_index", lambda *_: ([], []))
    assert settled("怎么退款").results[0].title == "refund"


def test_a_long_source_is_encoded_in_steps_and_once(ask, questions, monkeypatch):
    monkeypatch.setattr(vectors, "STEP_SENTENCES", 2)
    ask("密码")
    helpers.run_jobs()
    river = SentenceVectors.objects.filter(source__name="river.txt").order_by("part")
    assert [(len(row.spans) // 8, row.last) for row in river] == [(2, False), (1, True)]
    found = [each for each in ask("河道修复", k=20).results if each.title == "river"]
    assert "".join(each.text for each in sorted(found, key=lambda each: each.start)) == helpers.RIVER


def test_a_large_library_is_searched_without_vectors(ask, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_CHARACTERS", 10)
    reply = ask("如何修改支付密码")
    helpers.run_jobs()
    assert (reply.results[0].title, reply.notices) == ("password", [search.TOO_LARGE])
    assert not SentenceVectors.objects.exists()


def test_the_cache_follows_the_library_and_its_permissions(settled, questions):
    assert [settled("怎么退款").cached for _ in range(2)] == [False, True]
    delete_sources(questions.sources.filter(name="refund.txt"))
    assert "refund" not in [found.title for found in settled("怎么退款").results]
    add_texts(questions, [(new_source(questions, "new.txt", b"new"), "怎么申请退款")])
    assert settled("怎么退款").results[0].title == "new"
    questions.readable = False
    questions.save()
    with pytest.raises(Http404):
        settled("怎么退款")


def test_checking_against_a_library_gives_no_right_to_search_it(owner, stranger, administrator, library, client_of):
    private = helpers.make_library("Mine", {"a.txt": helpers.HONEST}, owner=owner)
    secret = helpers.make_library("Secret", {"a.txt": helpers.HONEST}, readable=True, confidential=True)
    for user, closed in [(stranger, library), (stranger, private), (administrator, private), (stranger, secret)]:
        response = client_of(user).post(reverse("search"), {"library": closed.pk, "query": "河道 粽子", "k": 5})
        assert response.status_code == 400 and "糯米" not in response.text and "清淤" not in response.text
    page = client_of(owner).post(reverse("search"), {"library": private.pk, "query": "河道 粽子", "k": 5}).text
    assert "粽子。" in page and "清淤" not in page


def test_a_cross_encoder_reranks_and_a_fitted_fusion_is_used(settled, register):
    reranker = register("judge", tiny.cross_encoder)
    registry.activate(user=None, model=reranker)

    def fusion(folder):
        prints = [served.Lineup.current().encoder().fingerprint, reranker.fingerprint]
        folder.mkdir()
        write_card(
            folder, ModelCard(FUSION, network=asdict(Fusion({"cross_encoder": 1}, 0)) | {"fingerprints": prints})
        )
        return folder

    register("only the judge", fusion)
    results = settled("怎么退款").results
    assert [found.probability for found in results] == pytest.approx(
        [found.cross_encoder for found in results], abs=2e-4
    )
    registry.remove_reranker(user=None)
    assert settled("怎么退款").results[0].cross_encoder is None


@pytest.mark.parametrize(
    ("method", "failed", "answering"),
    [
        ("by_encoder", "encoder", "bm25"),
        ("by_reranker", "cross-encoder", "encoder"),
        ("by_fusion", "fusion", "cross-encoder"),
    ],
)
def test_the_stage_before_a_failure_answers(settled, register, monkeypatch, caplog, method, failed, answering):
    if method != "by_encoder":
        registry.activate(user=None, model=register("judge", tiny.cross_encoder))
    monkeypatch.setattr(Ranking, method, lambda ranking, _: int(ranking.query))
    for _ in range(2):
        reply = settled("支付密码")
        assert (reply.failed, reply.stage, reply.cached) == (failed, answering, False)
        assert reply.results and f"The {failed} failed" in reply.notices[0]
    assert "ValueError" in caplog.text and "支付密码" not in caplog.text


def test_a_stage_that_times_out_is_named(settled, settings, monkeypatch):
    release = threading.Event()

    def stuck(_):
        release.wait()

    monkeypatch.setattr(served.Lineup, "encoder", stuck)
    settings.MATCHING_STAGE_SECONDS = 0.05
    reply = settled("支付密码")
    release.set()
    assert (reply.stage, reply.results[0].title) == ("bm25", "password") and "timed out" in reply.notices[0]


def test_words_answer_without_a_model(ask, settings, tmp_path):
    settings.MODEL = str(tmp_path / "missing")
    reply = ask("支付密码")
    assert (reply.stage, reply.failed, reply.results[0].title) == ("bm25", "encoder", "password")


@pytest.mark.parametrize("query", ["？！", "\x00", "半个\ud83d", "' OR 1=1 --", "河" * 2000], ids=range(5))
def test_odd_queries_and_an_empty_library(ask, owner, query):
    assert not ask(query).failed
    empty = helpers.make_library("Empty", {}, readable=True)
    assert search_library(user=owner, library=empty.pk, query=query).results == []


def test_a_host_whose_index_is_behind_says_so_and_catches_up(ask, settings, monkeypatch):
    started = threading.Event()
    monkeypatch.setattr("checker.matching.recall._catch_up", started.set)
    settings.MATCHING_STAGE_SECONDS = 0
    with pytest.raises(served.Unavailable, match="still taking in"):
        ask("支付密码")
    assert started.wait(60)
