"""The Chinese catalogue. `make messages` brings it up to date."""

import gettext
import shutil
import subprocess

import pytest
from django.core.management import call_command

from tests.live import ROOT, need

pytestmark = pytest.mark.once
CATALOGUE = "locale/zh_Hans/LC_MESSAGES/django"


def messages(path):
    with path.open("rb") as file:
        return gettext.GNUTranslations(file)._catalog


def test_every_message_has_its_chinese(tmp_path, settings, monkeypatch):
    need(shutil.which("xgettext"), "GNU gettext")
    for folder in ("checker", "files", "models_ml", "plagiarism_site", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", "--locale=zh_Hans", "--extension=html,py", verbosity=0)
    wanted = tmp_path / f"{CATALOGUE}.po"
    assert 'msgid "New check"' in wanted.read_text("utf-8")
    compared = subprocess.run(["msgcmp", "-N", ROOT / f"{CATALOGUE}.po", wanted], capture_output=True, text=True)
    assert compared.returncode == 0, [line for line in compared.stderr.splitlines() if "is not used" not in line]


def test_the_compiled_catalogue_is_current(tmp_path):
    program = need(shutil.which("msgfmt"), "GNU gettext")
    subprocess.run([program, "--check-format", "-o", tmp_path / "new.mo", ROOT / f"{CATALOGUE}.po"], check=True)
    assert messages(ROOT / f"{CATALOGUE}.mo") == messages(tmp_path / "new.mo")
