from urllib.parse import quote

from django.core.files.storage import default_storage

from files import services
from files.models import AuditEvent
from tests.files.views import unzipped


def test_a_file_comes_back_unchanged_under_its_chinese_name(client, keep):
    response = client.get(f"/files/{keep('毕业论文 终稿.html', b'<script>').pk}/download/")
    assert response.getvalue() == b"<script>"
    assert response["Content-Disposition"] == f"attachment; filename*=utf-8''{quote('毕业论文 终稿.html')}"
    assert response["Content-Type"] == "application/octet-stream"
    assert AuditEvent.objects.filter(action="file.download", subject="毕业论文 终稿.html").exists()


def test_a_selection_comes_as_a_zip_with_its_folders(client, owner, keep):
    inner, loose = keep("一班/张三/作业.docx", b"1"), keep("说明.txt", b"2")
    services.create_folder(owner=owner, parent=inner.parent.parent, name="空")
    sent = {"folders": [inner.parent.parent_id, inner.parent_id], "documents": [inner.pk, loose.pk]}
    found = unzipped(client.post("/files/download/", sent))
    assert found == {"一班/": b"", "一班/空/": b"", "一班/张三/": b"", "一班/张三/作业.docx": b"1", "说明.txt": b"2"}


def test_namesakes_from_a_search_keep_their_folders(client, keep):
    ids = [keep("张三/作业.txt", b"1").pk, keep("李四/作业.txt", b"2").pk]
    assert unzipped(client.post("/files/download/", {"documents": ids})) == {
        "张三/作业.txt": b"1",
        "李四/作业.txt": b"2",
    }


def test_a_file_missing_from_the_store_is_reported(client, keep):
    lost, _ = keep("f/lost.txt"), keep("f/kept.txt", b"kept")
    default_storage.delete(lost.file)
    assert "stored file is gone" in client.get(f"/files/{lost.pk}/download/", follow=True).text
    found = unzipped(client.post("/files/download/", {"folders": lost.parent_id}))
    assert found == {"f/": b"", "f/kept.txt": b"kept", "Missing files.txt": b"f/lost.txt"}
