"""Tokens, paging and the error format."""

import re

import pytest
from django.test import Client

from checker.models import Token


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(owner, client_of):
    browser = client_of(owner)
    [secret] = re.findall(r"dz_[\w-]+", browser.post("/account/tokens/", {"name": "script"}).text)
    assert secret not in browser.get("/account/").text + str(list(Token.objects.values()))
    program = Client(headers={"Authorization": f"bearer {secret}"}, enforce_csrf_checks=True)
    assert program.get("/api/v1/me").json() == {"username": "owner", "name": "", "role": "member"}
    assert program.post("/api/v1/folders", {"name": "a"}, "application/json").status_code == 201
    assert program.get("/account/").status_code == 302
    assert Token.objects.get().used

    browser.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    refusal = program.get("/api/v1/me")
    assert (refusal.status_code, refusal["WWW-Authenticate"]) == (401, "Bearer")


def test_paging_neither_skips_nor_repeats_while_rows_come_and_go(api):
    ids = [api.post("/folders", name=f"班 {number}").json()["id"] for number in range(5)]
    api.post("/folders", name="other")
    page = api.get("/folders", q="班", limit=2).json()
    assert page["count"] == 5
    seen = [item["id"] for item in page["items"]]
    api.delete(f"/folders/{ids[-1]}")
    while page["next"]:
        api.post("/folders", name=f"班 new {len(seen)}")
        page = api.client.get(page["next"]).json()
        seen += [item["id"] for item in page["items"]]
    assert seen == ids[::-1]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code", "fields"),
    [
        ("GET", "/nowhere", "", 404, "not_found", []),
        ("GET", "/checks/" + "9" * 30, "", 404, "not_found", []),
        ("PUT", "/checks", "", 405, "method_not_allowed", []),
        ("GET", "/checks?limit=0&q=%00", "", 422, "invalid", ["q", "limit"]),
        ("POST", "/checks", "{", 400, "bad_request", []),
        ("POST", "/checks", "{}", 400, "bad_request", []),
        ("POST", "/checks", '{"text": "a", "libraries": [7]}', 400, "bad_request", []),
        ("POST", "/checks", '{"text": "a", "library": 1}', 422, "invalid", ["library"]),
        ("POST", "/checks", '{"text": "a", "libraries": ["x"]}', 422, "invalid", ["libraries.0"]),
        ("POST", "/checks", '{"text": "\\ud800"}', 422, "invalid", ["text"]),
        ("POST", "/checks/upload", "", 422, "invalid", ["file"]),
    ],
)
def test_every_error_has_the_same_form(api, method, path, body, status, code, fields):
    answer = api.client.generic(method, f"/api/v1{path}", body, "application/json")
    [(name, error)] = answer.json().items()
    assert (answer.status_code, name, error.keys()) == (status, "error", {"code", "message", "fields"})
    assert (error["code"], [each["field"] for each in error["fields"]]) == (code, fields)


def test_messages_follow_the_language_asked_for(db, client):
    assert "令牌" in client.get("/api/v1/me", headers={"Accept-Language": "zh"}).json()["error"]["message"]
