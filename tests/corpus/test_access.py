"""Who may check against a library, read it and change it."""

import pytest
from django.contrib.auth.models import Group
from django.urls import reverse

from checker.models import Library, Source
from checker.permissions import checkable_libraries
from files.models import AuditEvent
from tests.helpers import RIVER, make_library

SETTINGS = {"name": "Theses", "audience": "everyone", "shows": "excerpts"}


def reading(client, library):
    source = library.sources.get(title="river").pk
    pages = [("library", library.pk), ("source", source), ("download_source", source)]
    return {client.get(reverse(name, args=[pk])).status_code for name, pk in pages}


def changing(client, library):
    source = library.sources.get(title="river").pk
    pages = [(name, library.pk) for name in ("library_settings", "add_sources", "delete_sources", "delete_library")]
    pages += [("edit_source", source), ("erase_source", source)]
    return {client.post(reverse(name, args=[pk])).status_code for name, pk in pages}


def test_by_default_a_member_may_check_but_not_read(library, owner, client_of):
    client = client_of(owner)
    assert library.name in client.get(reverse("libraries")).text
    assert reading(client, library) == changing(client, library) == {404}


def test_a_readable_library_is_read_by_its_groups_alone(library, owner, stranger, client_of):
    Library.objects.update(readable=True, everyone=False)
    library.groups.create(name="Class 1").user_set.add(owner)
    assert reading(client_of(owner), library) == {200}
    assert changing(client_of(owner), library) == reading(client_of(stranger), library) == {404}
    assert library.name not in client_of(stranger).get(reverse("libraries")).text


def test_confidential_outweighs_readable(library, reviewer, administrator, client_of):
    Library.objects.update(readable=True, confidential=True)
    assert reading(client_of(reviewer), library) == {404}
    assert reading(client_of(administrator), library) == {200}


def test_a_private_library_is_closed_to_everyone_else(owner, stranger, reviewer, administrator, client_of):
    library = make_library("秘密", {"river.txt": RIVER}, owner=owner, readable=True)
    assert reading(client_of(owner), library) == {200}
    for user in (stranger, reviewer, administrator):
        assert reading(client_of(user), library) == changing(client_of(user), library) == {404}
        assert library not in checkable_libraries(user)
    assert "秘密" not in client_of(administrator).get(reverse("admin_libraries")).text
    assert not any(word in AuditEvent.objects.get(action="source.download").subject for word in ("秘密", "river"))


@pytest.mark.parametrize("name", ["admin_libraries", "new_site_library", "load_samples"])
def test_the_admin_panel_is_for_administrators(name, reviewer, client_of):
    assert client_of(reviewer).post(reverse(name), SETTINGS).status_code == 404


def test_a_download_is_the_text_under_its_own_name(owner, client_of):
    source = make_library("Mine", {"2023/河道.docx": RIVER}, owner=owner).sources.get()
    response = client_of(owner).get(reverse("download_source", args=[source.pk]))
    assert response.text == RIVER
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''%E6%B2%B3%E9%81%93.txt"


def test_an_administrator_sets_groups_and_confidentiality(administrator, owner, stranger, client_of):
    client, group = client_of(administrator), Group.objects.create(name="Class 1")
    group.user_set.add(owner)
    assert "Untick the groups" in client.post(reverse("new_site_library"), SETTINGS | {"groups": group.pk}).text

    client.post(reverse("new_site_library"), SETTINGS | {"audience": "groups", "groups": group.pk})
    library = Library.objects.get(owner=None)
    assert (list(checkable_libraries(owner)), list(checkable_libraries(stranger))) == ([library], [])

    client.post(reverse("library_settings", args=[library.pk]), SETTINGS | {"shows": "confidential"})
    assert checkable_libraries(stranger).get().confidential
    assert list(AuditEvent.objects.filter(action__startswith="corpus").order_by("pk").values_list("action")) == [
        ("corpus.create",),
        ("corpus.settings",),
    ]


def test_a_name_is_unique_to_its_owner(owner, stranger, client_of):
    for user in (owner, stranger):
        assert client_of(user).post(reverse("new_library"), SETTINGS).status_code == 302
    assert "already a library" in client_of(owner).post(reverse("new_library"), SETTINGS).text
    assert set(Library.objects.values_list("owner", flat=True)) == {owner.pk, stranger.pk}


def test_deleting_a_library_deletes_its_sources(library, administrator, client_of):
    client_of(administrator).post(reverse("delete_library", args=[library.pk]))
    assert not Library.objects.exists() and not Source.objects.exists()
