import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from checker.api.tokens import create_token
from checker.models import Check
from checker.roles import role_of
from files import audit
from files.quotas import usage
from tests.access.steps import NEW_PASSWORD, NEW_PASSWORDS, handed_over, sign_in, words
from tests.helpers import PASSWORD, RIVER, checked

pytestmark = pytest.mark.usefixtures("issued_hashes")


def edit(admin, user, **changes):
    fields = {"username": user.username, "role": role_of(user), "is_active": True} | changes
    return admin.post(f"/admin/users/{user.pk}/", fields)


def fresh(user):
    return User.objects.get(pk=user.pk)


def test_a_new_user_gets_role_groups_and_quota(admin):
    group = Group.objects.create(name="中文系")
    fields = {"username": "t01", "password": PASSWORD, "role": "reviewer", "groups": [group.pk], "quota": 5}
    assert admin.post("/admin/users/new/", fields).url == "/admin/users/"
    user = group.user_set.get()
    assert (role_of(user), usage(user).quota) == ("reviewer", 5 * 2**20)
    assert sign_in("t01").url == "/"
    assert "username is taken" in admin.post("/admin/users/new/", fields | {"username": "T01"}).text
    assert "too short" in admin.post("/admin/users/new/", fields | {"username": "t02", "password": "x"}).text


def test_an_issued_password_must_be_replaced_before_anything_else(admin, client):
    password = handed_over(admin.post("/admin/users/new/", {"username": "s01", "role": "member"}))["s01"]
    page = sign_in("s01", password, client, query_params={"next": "/files/"}).url
    assert client.get("/checks/").url == client.post("/account/tokens/", {"name": "x"}).url == page.split("?")[0]
    assert "other than the one" in client.post(page, {"new_password1": password, "new_password2": password}).text
    assert client.post(page, NEW_PASSWORDS).url == "/files/"
    assert client.get("/checks/").status_code == 200
    assert (sign_in("s01", password).status_code, sign_in("s01", NEW_PASSWORD).url) == (200, "/")


@pytest.mark.parametrize("action", ["reset", "deactivate"])
def test_a_reset_or_a_deactivation_ends_password_session_and_token(admin, owner, client_of, action):
    browser, program = client_of(owner), Client(headers={"Authorization": f"Bearer {create_token(owner, 'x')}"})
    assert program.get("/api/v1/me").status_code == 200
    if action == "reset":
        assert sign_in("owner", handed_over(admin.post(f"/admin/users/{owner.pk}/password/"))["owner"]).url
    else:
        edit(admin, owner, is_active=False)
    assert sign_in("owner").status_code == 200
    assert (browser.get("/account/").status_code, program.get("/api/v1/me").status_code) == (302, 401)


def test_the_form_shows_what_is_stored_even_of_a_deactivated_reviewer(admin, reviewer, settings):
    edit(admin, reviewer, is_active=False, quota=0)
    initial = admin.get(f"/admin/users/{reviewer.pk}/").context["form"].initial
    assert (initial["role"], initial["quota"], usage(reviewer).quota) == ("reviewer", 0, 0)
    edit(admin, reviewer, quota="")
    assert usage(reviewer).quota == settings.QUOTA_MB * 2**20


@pytest.mark.parametrize("change", [{"role": "member"}, {"is_active": False}])
def test_the_last_active_administrator_stays(admin, administrator, make_user, change):
    other = make_user("other", "administrator")
    edit(admin, other, is_active=False)
    assert "must keep one active administrator" in edit(admin, administrator, **change).text
    assert fresh(administrator).is_superuser and fresh(administrator).is_active
    edit(admin, other)
    assert edit(admin, fresh(administrator), **change).status_code == 302
    assert admin.get("/admin/users/").status_code != 200


def test_deleting_a_user_takes_their_checks_and_is_never_done_to_oneself(admin, administrator, owner, library):
    checked(owner, RIVER, library)
    assert "your own account" in admin.post(f"/admin/users/{administrator.pk}/delete/", follow=True).text
    admin.post(f"/admin/users/{owner.pk}/delete/")
    assert list(User.objects.all()) == [administrator]
    assert not Check.objects.exists()


def test_the_list_is_searched_and_filtered(admin, owner, reviewer):
    group = Group.objects.create(name="一班")
    group.user_set.add(owner)

    def listed(**query):
        return [user.username for user in admin.get("/admin/users/", query).context["page"]]

    assert listed(q="OWN") == listed(group=group.pk) == listed(role="member") == ["owner"]
    assert listed(role="reviewer") == ["reviewer"]
    assert listed(role="\0", group="²", page="x") == ["administrator", "owner", "reviewer"]


def test_a_group_is_made_filled_renamed_and_deleted(admin, owner, stranger):
    page = admin.post("/admin/groups/", {"name": "一班"}).url
    group = Group.objects.get()
    assert "No such users: ghost" in admin.post(page, {"usernames": "owner\r\nghost"}).text
    assert not group.user_set.exists()
    admin.post(page, {"usernames": "owner，stranger"})
    admin.post(page, {"remove": "stranger"})
    admin.post(page, {"name": "二班"})
    assert list(User.objects.filter(groups__name="二班")) == [owner]
    admin.post(f"{page}delete/")
    assert not Group.objects.exists() and fresh(owner)


def test_the_audit_log_tells_who_did_what(admin, owner):
    edit(admin, owner, role="reviewer")
    audit.record(owner, "report.download", "<b>check 7</b>")
    audit.record(None, "unheard.of", "something")
    everything = admin.get("/admin/audit/")
    assert all(part in words(everything) for part in ("Changed an account", "owner (reviewer)", "unheard.of"))
    assert "<b>" not in everything.text
    for query in ({"topic": "downloads"}, {"q": "check 7"}):
        assert [event.action for event in admin.get("/admin/audit/", query).context["page"]] == ["report.download"]
