"""Fixtures for every test. `tests/live.py` starts the real site; these run the same services in this process."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from checker.roles import set_role
from tests import helpers
from tests.live import browser, live, page  # noqa: F401


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    settings.LANGUAGE_CODE = "en"


@pytest.fixture
def make_user(db):
    def make(name, role="member"):
        user = User.objects.create_user(name, password=helpers.PASSWORD)
        set_role(user, role)
        return user

    return make


@pytest.fixture
def owner(make_user):
    return make_user("owner")


@pytest.fixture
def stranger(make_user):
    return make_user("stranger")


@pytest.fixture
def reviewer(make_user):
    return make_user("reviewer", "reviewer")


@pytest.fixture
def administrator(make_user):
    return make_user("administrator", "administrator")


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def library(db):
    """A site library of the sources in `tests.helpers.SOURCES`."""
    return helpers.make_library("Papers", helpers.SOURCES)
