"""Files and libraries."""

from files.models import Document
from files.quotas import set_quota
from tests.api.conftest import Program
from tests.api.uploads import upload
from tests.documents import make_zip
from tests.helpers import BEES, RIVER, run_jobs


def test_a_file_is_uploaded_moved_downloaded_and_deleted(api):
    file = api.form("/files", file=upload("a.txt", RIVER), path="一班/作业.txt").json()
    [folder] = api.get("/folders", folder=0).json()["items"]
    assert (file["name"], file["folder"], folder["name"]) == ("作业.txt", folder["id"], "一班")
    path = f"/files/{file['id']}"
    assert api.patch(path, favourite=True).json() == file | {"favourite": True}
    assert api.patch(path, name="终稿.txt", folder=None).json()["folder"] is None
    assert api.get("/files", folder=folder["id"]).json()["count"] == 0
    assert api.get(f"{path}/content").getvalue() == RIVER.encode()
    assert (api.delete(path).status_code, api.get(path).status_code, Document.objects.count()) == (204, 404, 1)


def test_a_change_that_is_refused_changes_nothing(api):
    first, _ = (api.form("/files", file=upload("a.txt", RIVER), path=path).json() for path in ("x/a.txt", "b.txt"))
    assert api.patch(f"/files/{first['id']}", folder=None, name="b.txt").status_code == 400
    assert api.get(f"/files/{first['id']}").json() == first
    assert api.patch(f"/folders/{first['folder']}", folder=first["folder"]).status_code == 400


def test_erasing_frees_the_quota(api, owner):
    set_quota(owner, len(BEES))
    file = api.form("/files", file=upload("a.txt", BEES)).json()
    assert "no room" in api.form("/files", file=upload("b.txt", BEES)).json()["error"]["message"]
    api.delete(f"/files/{file['id']}?forever=true")
    assert api.form("/files", file=upload("b.txt", BEES)).status_code == 201


def test_a_library_is_made_filled_edited_and_emptied(api):
    path = f"/libraries/{api.post('/libraries', name='往届论文', description='2020').json()['id']}"
    papers = make_zip({"river.txt": RIVER.encode(), "bees.txt": BEES.encode()})
    assert api.form(f"{path}/sources", files=upload("a.zip", papers), year=2020).json() == {"added": 2, "known": 0}
    assert api.form(f"{path}/sources", files=upload("a.zip", papers)).json() == {"added": 0, "known": 2}
    run_jobs()
    library = api.patch(path, name="论文").json()
    assert (library["description"], library["access"], library["sources"]["ready"]) == ("2020", "manage", 2)

    [source] = api.get(f"{path}/sources", q="river", state="ready").json()["items"]
    api.patch(f"/sources/{source['id']}", title="河道")
    assert api.get(f"/sources/{source['id']}").json() == source | {"title": "河道", "year": 2020}
    api.delete(f"/sources/{source['id']}")
    assert api.get(f"{path}/sources").json()["count"] == 1
    assert (api.delete(path).status_code, api.get("/libraries").json()["items"]) == (204, [])


def test_only_an_administrator_makes_a_site_library(api, administrator):
    assert api.post("/libraries", name="site", private=False).status_code == 400
    Program(administrator).post("/libraries", name="site", private=False)
    assert [(each["private"], each["access"]) for each in api.get("/libraries").json()["items"]] == [(False, "check")]
