"""Bounds on how often and how much."""

import io

import pytest
from django.test import Client, RequestFactory
from django.utils import timezone

from checker.api.tokens import create_token
from checker.models import Check, Tally
from checker.throttle import count_change
from plagiarism_site.accounts import forms
from plagiarism_site.security.addresses import client_address
from tests.access.steps import sign_in
from tests.helpers import RIVER

HOME, SCHOOL = "192.0.2.1", "198.51.100.7"


def guesses(count, username="owner", address=HOME):
    return [sign_in(username, "a guess", REMOTE_ADDR=address).status_code for _ in range(count)]


@pytest.mark.parametrize("username", ["owner", "nobody"])
def test_guessing_stops_after_ten_tries_whether_or_not_the_account_exists(owner, username):
    assert guesses(5, username) + guesses(6, username.upper()) == [200] * 10 + [429]


def test_a_lock_holds_against_the_right_password_but_only_there_and_for_a_while(owner, stranger):
    guesses(10)
    refusal = sign_in("owner", REMOTE_ADDR=HOME)
    assert refusal.status_code == 429 and "Try again in 15 min" in refusal.text
    assert 0 < int(refusal["Retry-After"]) <= 900
    assert sign_in("owner", REMOTE_ADDR=SCHOOL).status_code == sign_in("stranger", REMOTE_ADDR=HOME).status_code == 302
    Tally.objects.update(until=timezone.now())
    assert sign_in("owner", REMOTE_ADDR=HOME).status_code == 302


def test_successes_use_up_nothing_so_a_class_can_share_an_address(owner):
    assert {sign_in("owner", REMOTE_ADDR=SCHOOL).status_code for _ in range(12)} == {302}
    assert set(Tally.objects.values_list("count", flat=True)) == {0}


def test_guesses_are_also_counted_by_account_and_by_address(owner):
    for limit, who in ((forms.GUESSES_AT_ACCOUNT, ("owner", owner.password)), (forms.GUESSES_BY_ADDRESS, SCHOOL)):
        limit.spend(who)
        Tally.objects.filter(count=1).update(count=limit.most - 1)
    assert guesses(1, address="192.0.2.2") + guesses(1, address="192.0.2.3") == [200, 429]
    assert guesses(1, "one", SCHOOL) + guesses(1, "two", SCHOOL) == [200, 429]


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "expected"),
    [
        (0, HOME, SCHOOL, HOME),
        (0, "127.0.0.1", f"{HOME}, {SCHOOL}", SCHOOL),
        (0, "127.0.0.1", "", "127.0.0.1"),
        (0, "", SCHOOL, SCHOOL),
        (1, "10.0.0.2", f"invented, {SCHOOL}", SCHOOL),
        (2, "10.0.0.2", f"{HOME}, {SCHOOL}, 10.0.0.1", SCHOOL),
        (2, "10.0.0.2", SCHOOL, "10.0.0.2"),
        (1, "10.0.0.2", "unknown", "10.0.0.2"),
        (1, "10.0.0.2", f"::ffff:{SCHOOL}", SCHOOL),
        (0, "2001:db8::1:2:3:4", "", "2001:db8::/64"),
    ],
)
def test_the_clients_address_is_what_our_own_proxies_saw(settings, proxies, peer, forwarded, expected):
    settings.PROXIES = proxies
    request = RequestFactory().get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})
    assert client_address(request) == expected


def test_pages_and_the_api_share_each_users_submission_limit(settings, owner, stranger, client_of, library):
    settings.SUBMISSION_LIMIT = 2
    browser, program = client_of(owner), Client(headers={"Authorization": f"Bearer {create_token(owner, 'x')}"})
    form = {"text": RIVER, "libraries": [library.pk], "sensitivity": "standard"}

    def by_api(text):
        return program.post("/api/v1/checks", {"text": text}, content_type="application/json")

    assert (browser.post("/paste/", form).status_code, by_api("one").status_code) == (302, 202)
    assert by_api("two").json()["error"]["code"] == "too_many_requests"
    assert (
        "Too many requests" in browser.post("/paste/", form, headers={"Accept": "application/json"}).json()["errors"][0]
    )
    assert Check.objects.count() == 2
    assert browser.get("/paste/").status_code == 200
    assert browser.post("/files/new-folder/", {"name": "still allowed"}).status_code == 302
    assert client_of(stranger).post("/paste/", form).status_code == 302


def test_every_way_of_submitting_is_limited(settings, owner, client_of):
    settings.SUBMISSION_LIMIT = 1
    count_change(owner, submission=True)
    client = client_of(owner)
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {create_token(owner, 'x')}"
    urls = """
        / /paste/ /compare/ /check-files/ /check-sample/ /checks/1/retry/
        /libraries/1/add/ /libraries/1/duplicates/ /batches/1/library/
        /assignments/1/hand-in/ /assignments/1/upload/ /assignments/1/authors/ /assignments/1/cross-check/
        /assignments/1/settings/ /assignments/1/library/
        /api/v1/checks /api/v1/checks/upload /api/v1/checks/1/retry /api/v1/batches /api/v1/comparisons
        /api/v1/libraries/1/sources
    """
    assert [url for url in urls.split() if client.post(url).status_code != 429] == []


class Unread(io.RawIOBase):
    def read(self, *_):
        pytest.fail("the body was read")

    readline = read


@pytest.mark.parametrize(
    ("signed_in", "url", "size", "status"),
    [
        (True, "/", 5 * 2**30, 413),
        (True, "/api/v1/files", 5 * 2**30, 413),
        (False, "/login/", 2**21, 302),
        (False, "/", 2**21, 302),
        (False, "/api/v1/files", 2**21, 401),
    ],
)
def test_a_body_that_cannot_be_accepted_is_never_read(owner, signed_in, url, size, status):
    client = Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    if signed_in:
        client.force_login(owner)
    body = {"CONTENT_TYPE": "multipart/form-data; boundary=x", "CONTENT_LENGTH": str(size), "wsgi.input": Unread()}
    assert client.generic("POST", url, **body).status_code == status


def test_a_body_of_unstated_length_is_refused_rather_than_taken_for_empty(db, client):
    assert client.generic("POST", "/api/v1/checks", headers={"Transfer-Encoding": "chunked"}).status_code == 411
