"""Error pages, the log, and the settings behind a proxy."""

import errno
import io
import logging

import pytest
from django.db import OperationalError
from django.test import Client

from checker.api.tokens import create_token
from files.models import AuditEvent
from tests.helpers import HONEST, RIVER, checked
from tests.live import Site

JSON = {"Accept": "application/json"}


def is_our_page(response, status, words):
    return response.status_code == status and "css/site.css" in response.text and words in response.text


def test_refusals_come_as_the_sites_own_pages(owner, client_of):
    assert is_our_page(client_of(owner).get("/nowhere/"), 404, "Page not found")
    assert is_our_page(Client().get("/nowhere/", headers={"Accept-Language": "zh-CN"}), 404, "找不到页面")
    assert is_our_page(Client().get("/login/", headers={"Host": "other.example"}), 400, "DUIZHAO_SITE_URL")
    strict = Client(enforce_csrf_checks=True)
    assert is_our_page(strict.post("/login/"), 403, "out of date")
    assert is_our_page(strict.post("/login/", headers={"Origin": "https://other.example"}), 403, "DUIZHAO_SITE_URL")


def test_an_upload_of_too_many_files_is_told_so(owner, client_of, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 1
    answer = client_of(owner).post("/", {"files": [io.BytesIO(b"a"), io.BytesIO(b"b")]}, headers=JSON)
    assert answer.status_code == 413 and "put them in a zip" in answer.json()["errors"][0]


@pytest.fixture
def failing(monkeypatch, owner, library):
    """Makes submissions raise, and gives a way to send one as a page and through the API."""

    def send(error):
        def fail(**_):
            raise error

        monkeypatch.setattr("checker.checks.submit.submit", fail)
        client = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {create_token(owner, 'x')}"})
        client.force_login(owner)
        page = client.post("/paste/", {"text": RIVER, "libraries": [library.pk], "sensitivity": "standard"})
        return page, client.post("/api/v1/checks", {"text": RIVER}, content_type="application/json")

    return send


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (ValueError(RIVER), 500, "The fault is the site"),
        (OSError(errno.ENOSPC, "No space left on device"), 503, "disk is full"),
        (OperationalError("connection refused"), 503, "database is not answering"),
    ],
)
def test_a_fault_is_named_as_far_as_a_user_can_act_on_it(failing, error, status, words):
    page, answer = failing(error)
    assert is_our_page(page, status, words)
    assert answer.status_code == status and words in answer.json()["error"]["message"]


def test_a_store_that_cannot_be_written_is_not_the_api_clients_fault(owner, library, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("django.core.files.storage.FileSystemStorage._save", full)
    client = Client(headers={"Authorization": f"Bearer {create_token(owner, 'x')}"})
    answer = client.post("/api/v1/checks", {"text": RIVER}, content_type="application/json")
    assert answer.status_code == 503 and "could not store" in answer.json()["error"]["message"]


def test_logs_hold_no_document_text(failing, owner, library, client_of, monkeypatch, caplog, capfd):
    [handler] = [each for each in logging.getLogger().handlers if type(each) is logging.StreamHandler]
    monkeypatch.setattr(handler, "stream", log := io.StringIO())
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "django")
    check, client = checked(owner, RIVER + HONEST, library), client_of(owner)
    assert client.get(f"/checks/{check.pk}/report/full.pdf").status_code == 200
    assert checked(owner, b"PK\x03\x04" + HONEST.encode(), library).state == "failed"
    client.post("/matching/", {"text_a": RIVER, "text_b": HONEST})

    def crash(*_, **__):
        raise KeyError(HONEST)

    monkeypatch.setattr("checker.engine.detector.Detector.check", crash)
    checked(owner, HONEST, library)
    fault = RuntimeError(RIVER)
    fault.__cause__ = ValueError(HONEST)
    failing(fault)

    written = log.getvalue() + "".join(capfd.readouterr()) + str(list(AuditEvent.objects.values()))
    assert all(name in written for name in ("KeyError", "ValueError", "RuntimeError", "report.download"))
    assert not [
        text[at : at + 6] for text in (RIVER, HONEST) for at in range(len(text) - 6) if text[at : at + 6] in written
    ]


@pytest.mark.once
def test_the_deployment_check_is_clean_behind_a_proxy_and_imports_no_api(tmp_path):
    site = Site(tmp_path, DUIZHAO_SITE_URL="https://check.example.edu", PYTHONPROFILEIMPORTTIME="1")
    done = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in done.stdout
    assert "checker.throttle" in done.stderr and "pydantic" not in done.stderr
