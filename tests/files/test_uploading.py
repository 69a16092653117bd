from django.core.files.uploadedfile import SimpleUploadedFile

from files import quotas, services, store
from files.models import Document, Folder
from files.readers import limits
from tests.documents import make_zip
from tests.files.views import paths, stored


def upload(client, files, url="/files/upload/"):
    sent = {"paths": [path for path, _ in files], "files": [SimpleUploadedFile("x", data) for _, data in files]}
    return client.post(url, sent, headers={"Accept": "application/json"}).json()


def test_a_folder_arrives_with_its_structure_and_without_stray_files(client, owner):
    files = [
        ("一班/张三/作业.docx", b"1"),
        ("一班/李四/作业.docx", b"2"),
        ("一班/.DS_Store", b"3"),
        ("一班/~$作业.docx", b"4"),
    ]
    assert upload(client, files) == {"saved": 2, "notes": [], "errors": []}
    assert paths(owner) == ["一班/张三/作业.docx", "一班/李四/作业.docx"]
    assert Folder.objects.count() == 3


def test_files_go_into_the_chosen_folder_without_a_script_too(client, owner):
    folder = services.create_folder(owner=owner, parent=None, name="论文")
    response = client.post(f"/files/folders/{folder.pk}/upload/", {"files": SimpleUploadedFile("初稿.txt", b"text")})
    assert response.url == folder.get_absolute_url()
    assert paths(owner) == ["论文/初稿.txt"]


def test_a_name_clash_never_overwrites(client):
    answer = upload(client, [("a1.txt", b"1"), ("A1.TXT", b"2"), ("a1.txt", b"3"), ("a1.txt/in.txt", b"4")])
    kept = {document.name: store.read(document.file) for document in Document.objects.all()}
    assert kept == {"a1.txt": b"1", "A1 (2).TXT": b"2", "a1 (3).txt": b"3", "in.txt": b"4"}
    assert "A1 (2).TXT" in answer["notes"][0]
    assert Folder.objects.get().name.casefold() not in {name.casefold() for name in kept}


def test_the_longest_names_are_numbered_too(keep):
    names = {keep("长" * 251 + ".txt").name for _ in range(3)}
    assert len(names) == 3
    assert {len(name) for name in names} == {255}


def test_a_path_cannot_climb_or_hide_its_extension(keep, owner):
    keep("..\\..\\甲/../报告\u202e\x00fdp.exe")
    assert paths(owner) == ["甲/报告fdp.exe"]


def test_a_refused_file_is_named_and_the_rest_go_on(client, owner, settings, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 50)
    deep = "/".join("d" * 21) + "/deep.txt"
    files = [("empty.txt", b""), ("big.txt", b"x" * 51), (deep, b"x"), ("class.zip", make_zip({"a.txt": "a"}))]
    errors = upload(client, files)["errors"]
    assert errors[0].startswith("empty.txt: The file is empty")
    assert errors[1].startswith("big.txt: The file is larger")
    assert "nested at most 20 deep" in errors[2]
    assert paths(owner) == ["class.zip"]
    assert len(stored(settings)) == 1
    assert not Folder.objects.exists()


def test_the_quota_counts_the_trash_until_it_is_emptied(client, owner, stranger, keep):
    quotas.set_quota(owner, 10)
    keep("theirs.txt", b"x" * 100, user=stranger)
    first = keep("first.txt", b"123456")
    client.post("/files/delete/", {"documents": first.pk})
    assert "no room" in upload(client, [("second.txt", b"12345")])["errors"][0]
    client.post("/files/trash/empty/")
    assert upload(client, [("second.txt", b"1234567890")])["saved"] == 1
    assert quotas.usage(owner) == quotas.Usage(used=10, quota=10)


def test_without_a_quota_of_their_own_a_user_has_the_sites(owner, settings):
    settings.QUOTA_MB = 5000
    quotas.set_quota(owner, 0)
    assert quotas.usage(owner).quota == 0
    quotas.set_quota(owner, None)
    assert quotas.usage(owner).quota == 5000 * 2**20
