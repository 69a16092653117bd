from django.conf import settings
from django.urls import reverse
from django.utils.module_loading import import_string

from checker.corpus.sources import delete_sources


def training_pairs():
    return list(import_string(settings.FEEDBACK_PAIRS)())


def mark(client, source, right, end=8):
    fields = {"query": "忘了支付密码", "source": source.pk, "start": 0, "end": end, "right": right}
    return client.post(reverse("mark_result"), fields, headers={"Accept": "application/json"})


def test_the_last_mark_becomes_a_training_pair_until_its_source_goes(owner, client_of, questions):
    source = questions.sources.get(name="password.txt")
    for right, label in (("true", 1), ("false", 0)):
        assert mark(client_of(owner), source, right).status_code == 200
        assert training_pairs() == [("忘了支付密码", "支付密码怎么重置", label)]
    delete_sources(questions.sources.all())
    assert training_pairs() == []


def test_marks_go_with_their_user(owner, client_of):
    client_of(owner).post(reverse("mark_pair"), {"text_a": "退货", "text_b": "换货", "right": "false"})
    assert training_pairs() == [("退货", "换货", 0)]
    owner.delete()
    assert training_pairs() == []


def test_only_a_readable_passage_can_be_marked(owner, client_of, library, questions):
    assert mark(client_of(owner), library.sources.first(), "true").status_code == 404
    assert mark(client_of(owner), questions.sources.get(name="password.txt"), "true", end=99).status_code == 400
    assert training_pairs() == []
