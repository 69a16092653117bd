import random
from contextlib import suppress

import pytest

from files import services, store, trash
from files.errors import UserError
from files.models import Document, Folder
from files.selection import Selection
from tests.files.views import listed, paths, stored


def test_folders_are_made_and_things_renamed(client, owner, keep):
    document = keep("旧/a.txt")
    client.post(f"/files/folders/{document.parent_id}/new-folder/", {"name": " 附件 "})
    client.post(f"/files/folders/{document.parent_id}/rename/", {"name": "新"})
    client.post(f"/files/{document.pk}/rename/", {"name": "A.txt"})
    assert paths(owner) == ["新/A.txt"]
    assert listed(client, document.parent.get_absolute_url()) == ["附件", "A.txt"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("B.TXT", "already something"), ("", "Give a name"), ("..", "Give a name"), ("a/b", "cannot"), ("x" * 256, "255")],
)
def test_a_bad_name_is_refused_with_its_cause(client, owner, keep, name, cause):
    document, _ = keep("a.txt"), keep("b.txt")
    for url in (f"/files/{document.pk}/rename/", "/files/new-folder/"):
        response = client.post(url, {"name": name})
        assert response.status_code == 400
        assert cause in response.text
    assert listed(client) == ["a.txt", "b.txt"]


def test_moving_numbers_what_clashes(client, owner, keep):
    first, second, there = keep("甲/作业.txt"), keep("乙/作业.txt"), keep("丙/作业.txt")
    sent = {"documents": [first.pk, second.pk], "folders": second.parent_id}
    assert [name for _, name, _ in client.post("/files/move/", sent).context["places"]] == ["丙", "甲"]
    response = client.post("/files/move/", sent | {"destination": there.parent_id}, follow=True)
    assert paths(owner) == ["丙/乙/作业.txt", "丙/作业 (2).txt", "丙/作业.txt"]
    assert "now called “作业 (2).txt”" in response.text


def test_a_folder_cannot_move_into_itself_or_too_deep(client, owner, keep):
    inner, deepest = keep("a/b/x.txt").parent, keep("/".join("d" * 19) + "/y.txt").parent
    before = paths(owner)
    for destination, cause in ((inner, "into itself"), (deepest, "at most 20 deep")):
        sent = {"folders": inner.parent_id, "destination": destination.pk}
        assert cause in client.post("/files/move/", sent, follow=True).text
    assert paths(owner) == before


def test_a_deleted_folder_comes_back_whole_beside_a_newer_namesake(client, owner, keep):
    folder = keep("课程/一班/a.txt").parent
    client.post("/files/delete/", {"folders": folder.pk})
    assert (paths(owner), listed(client, "/files/trash/"), listed(client, q="a.txt")) == ([], ["一班"], [])
    assert client.get(folder.get_absolute_url()).status_code == 404
    keep("课程/一班/b.txt")
    client.post("/files/restore/", {"folders": folder.pk})
    assert paths(owner) == ["课程/一班 (2)/a.txt", "课程/一班/b.txt"]
    assert listed(client, "/files/trash/") == []


def test_what_was_deleted_apart_is_restored_and_erased_apart(client, owner, keep):
    earlier, _ = keep("f/earlier.txt"), keep("f/later.txt")
    client.post("/files/delete/", {"documents": earlier.pk})
    client.post("/files/delete/", {"folders": earlier.parent_id})
    client.post("/files/erase/", {"folders": earlier.parent_id})
    client.post("/files/restore/", {"documents": earlier.pk})
    assert paths(owner) == ["earlier.txt"]
    assert Document.objects.count() == 1


def test_emptying_the_trash_removes_the_bytes(client, stranger, keep, settings, django_capture_on_commit_callbacks):
    gone, kept, theirs = keep("f/g/a.txt", b"gone"), keep("b.txt", b"kept"), keep("c.txt", b"theirs", user=stranger)
    trash.discard(Selection.of(theirs))
    with django_capture_on_commit_callbacks(execute=True):
        client.post("/files/erase/", {"documents": kept.pk})  # not in the trash
        client.post("/files/delete/", {"folders": gone.parent.parent_id})
        client.post("/files/trash/empty/")
    assert stored(settings) == [b"kept", b"theirs"]
    assert not Folder.objects.exists()
    with django_capture_on_commit_callbacks(execute=True):
        services.delete_all_of(stranger)
    assert stored(settings) == [b"kept"]


def test_no_sequence_of_changes_loses_a_file_or_repeats_a_name(owner, keep):
    """The items are stale on purpose, as they are in a second tab."""
    rng = random.Random(4)
    contents = [str(number).encode() for number in range(25)]
    for data in contents:
        keep("/".join(rng.choices("aAb", k=rng.randint(1, 3))), data)
    documents, folders = list(Document.objects.all()), list(Folder.objects.all())
    for _ in range(80):
        chosen = Selection(owner, rng.sample(documents, 3), rng.sample(folders, 2))
        with suppress(UserError):
            match rng.randrange(4):
                case 0:
                    services.move(chosen, rng.choice([None, *folders]))
                case 1:
                    trash.discard(chosen)
                case 2:
                    trash.restore(chosen)
                case 3:
                    services.rename(rng.choice(chosen.items), rng.choice("aAb"))
    trash.restore(Selection(owner, documents, folders))
    assert len({path.casefold() for path in paths(owner)}) == len(contents)
    assert sorted(store.read(each.file) for each in Document.objects.filter(trashed=None)) == sorted(contents)
    places = [(item.parent_id, item.name.casefold()) for item in (*Document.objects.all(), *Folder.objects.all())]
    assert len(set(places)) == len(places)
