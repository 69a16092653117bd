import pytest

from files import trash
from files.models import Document, Folder
from files.selection import Selection
from files.urls import urlpatterns
from tests.files.views import listed


@pytest.mark.parametrize("role", ["member", "reviewer", "administrator"])
def test_nobody_else_reaches_a_users_files(keep, make_user, client_of, role):
    live, deleted = keep("秘密/论文.txt"), keep("旧的/草稿.txt")
    trash.discard(Selection.of(deleted.parent))
    Document.objects.update(favourite=True)
    user = make_user("other", role)
    client, own = client_of(user), keep("own.txt", user=user)
    before = [list(model.objects.order_by("pk").values()) for model in (Document, Folder)]

    for route in (str(url.pattern) for url in urlpatterns if "<int:pk>" in str(url.pattern)):
        url = "/" + route.replace("<int:pk>", str(live.parent_id if "folders" in route else live.pk))
        statuses = {client.get(url).status_code, client.post(url, {"name": "x"}).status_code}
        assert statuses - {405} == {404}, url
    for action in ("download", "move", "delete", "restore", "erase"):
        for sent in ({"documents": [own.pk, live.pk]}, {"folders": live.parent_id}, {"folders": deleted.parent_id}):
            assert client.post(f"/files/{action}/", sent | {"destination": 0}).status_code == 404
    assert client.post("/files/move/", {"documents": own.pk, "destination": live.parent_id}).status_code == 404
    client.post("/files/trash/empty/")

    assert [listed(client, url) for url in ("/files/", "/files/favourites/", "/files/trash/")] == [["own.txt"], [], []]
    assert listed(client, q="论文") == []
    assert [list(model.objects.order_by("pk").values()) for model in (Document, Folder)] == before


def test_odd_requests_get_a_plain_answer(client, keep):
    assert client.post("/files/delete/", {"documents": "1 OR 1"}).status_code == 404
    assert client.get(f"/files/{10**30}/").status_code == 404
    assert "Select at least one" in client.post("/files/delete/", follow=True).text
    assert client.post("/files/delete/", {"documents": keep("a.txt").pk, "next": "//example.org/"}).url == "/files/"
