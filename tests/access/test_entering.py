"""The first administrator, signing in, registering, and the way back in."""

import io

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client

from checker.models import Policy
from plagiarism_site.accounts.setup import first_administrator_path
from tests.access.steps import NEW_PASSWORD, NEW_PASSWORDS, sign_in, words
from tests.helpers import PASSWORD


def account(username, password=PASSWORD):
    return {"username": username, "password1": password, "password2": password}


def printed(*command):
    call_command(*command, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_the_first_administrators_link_works_once(db, client):
    path = first_administrator_path()
    assert "no administrator yet" in client.get("/login/").text
    assert path not in client.get("/login/").text
    assert path in printed("password_link")
    assert client.post("/setup/guess/", account("intruder")).status_code == 404
    assert "too common" in client.post(path, account("first", "password")).text

    assert client.post(path, account("first")).url == "/"
    assert client.get("/admin/users/").status_code == 200
    assert first_administrator_path() is None
    assert Client().post(path, account("second")).status_code == 404
    assert "no administrator yet" not in Client().get("/login/").text
    assert [user.username for user in User.objects.all()] == ["first"]


def test_the_link_comes_from_the_sites_own_secret(db, settings):
    path = first_administrator_path()
    settings.SECRET_KEY = "another site's"
    assert first_administrator_path() != path


def test_signing_in_and_out(owner, client):
    assert "Wrong username or password" in sign_in("owner", "wrong", client).text
    assert "Wrong username or password" in sign_in("nobody", PASSWORD, client).text
    assert sign_in(" OWNER", PASSWORD, client, query_params={"next": "/account/"}).url == "/account/"
    assert client.get("/account/").status_code == 200
    client.post("/logout/")
    assert client.get("/account/").url == "/login/?next=/account/"


def test_signing_in_never_leads_to_another_site(owner):
    assert sign_in("owner", query_params={"next": "//example.org/"}).url == "/"


def test_registration_is_closed_until_opened_and_makes_only_members(administrator, client):
    assert client.post("/register/", account("newcomer")).status_code == 404
    assert "/register/" not in client.get("/login/").text
    Policy.objects.update(registration_open=True)
    assert "/register/" in client.get("/login/").text
    assert "username is taken" in client.post("/register/", account("Administrator")).text
    client.post("/register/", account("newcomer") | {"is_superuser": "on", "role": "administrator"})
    assert "newcomer · Member" in client.get("/account/").text


def test_changing_the_password_signs_other_devices_out(owner, client_of):
    here, elsewhere = client_of(owner), client_of(owner)
    assert "entered incorrectly" in here.post("/account/password/", {"old_password": "x", **NEW_PASSWORDS}).text
    assert here.post("/account/first-password/", NEW_PASSWORDS).url == "/account/"
    assert sign_in("owner").status_code == 302

    here.post("/account/password/", {"old_password": PASSWORD, **NEW_PASSWORDS})
    assert (here.get("/account/").status_code, elsewhere.get("/account/").status_code) == (200, 302)
    assert (sign_in("owner").status_code, sign_in("owner", NEW_PASSWORD).status_code) == (200, 302)


def test_an_administrator_who_is_locked_out_gets_back_in_by_a_link(administrator, owner, client, settings):
    assert [sign_in("administrator", "forgotten").status_code for _ in range(11)][-1] == 429
    name, link = printed("password_link").split()
    path = link.removeprefix(settings.SITE_URL)
    assert name == "administrator"
    assert client.post(client.get(path).url, NEW_PASSWORDS).url == "/login/"
    assert sign_in("administrator", NEW_PASSWORD).status_code == 302
    assert "used or has expired" in words(Client().get(path, follow=True))


def test_commands_name_a_user_who_does_not_exist(db):
    with pytest.raises(CommandError, match="'nobody'"):
        printed("password_link", "nobody")
