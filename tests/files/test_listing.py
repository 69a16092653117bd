from django.db import connection
from django.test.utils import CaptureQueriesContext

from checker.models import Check
from files.models import Document, Folder
from tests.documents import make_docx, make_zip
from tests.files.views import listed


def add_check(document, ratio, **fields):
    fields = {"owner": document.owner, "state": "done"} | fields
    return Check.objects.create(document=document, name=document.name, ratio=ratio, sections=[], **fields)


def test_folders_come_first_and_names_sort_as_people_expect(client, keep):
    for size, path in enumerate(["张三.txt", "作业10.txt", "李四.txt", "作业2.txt", "b.txt", "A.txt", "最后/x.txt"], 1):
        keep(path, b"x" * size)
    assert listed(client) == ["最后", "A.txt", "b.txt", "李四.txt", "张三.txt", "作业2.txt", "作业10.txt"]
    assert listed(client, sort="-name")[:2] == ["最后", "作业10.txt"]
    assert listed(client, sort="size")[1:3] == ["张三.txt", "作业10.txt"]
    assert listed(client, sort="-date")[1:3] == ["A.txt", "b.txt"]
    assert listed(client, sort="--name") == listed(client)


def test_search_looks_below_the_current_folder_and_takes_wildcards_literally(client, keep):
    folder = keep("一班/张三/期末论文.docx").parent.parent
    keep("二班/期末论文 100%.docx")
    assert len(listed(client, q="论文 DOCX")) == 2
    assert listed(client, q="%") == ["期末论文 100%.docx"]
    assert [row.place for row in client.get(folder.get_absolute_url(), {"q": "论文"}).context["rows"]] == [
        "一班 / 张三"
    ]


def test_favourites_have_their_own_view(client, keep):
    liked, _ = keep("f/liked.txt"), keep("other.txt")
    client.post(f"/files/{liked.pk}/favourite/", {"favourite": "yes"})
    assert listed(client, "/files/favourites/") == ["liked.txt"]
    client.post(f"/files/{liked.pk}/favourite/", {"favourite": "no"})
    assert listed(client, "/files/favourites/") == []


def test_each_file_shows_its_owners_latest_ratio(client, keep, reviewer):
    first, second, _ = keep("a.txt"), keep("b.txt"), keep("c.txt")
    earlier, latest = add_check(first, 0.9), add_check(first, 0.123)
    add_check(first, None, state="cancelled")
    add_check(first, 0.777, owner=reviewer)
    add_check(second, 0.8, reviewed_ratio=0.456)
    page = client.get("/files/").text
    assert [ratio for ratio in ("90.0%", "12.3%", "77.7%", "80.0%", "45.6%") if ratio in page] == ["12.3%", "45.6%"]
    assert f'href="{latest.get_absolute_url()}"' in page
    assert listed(client, sort="-ratio") == ["b.txt", "a.txt", "c.txt"]
    assert list(client.get(first.get_absolute_url()).context["checks"]) == [latest, earlier]


def test_a_large_folder_takes_as_many_queries_as_a_small_one(client, owner, keep):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get("/files/")
        return len(captured)

    keep("f/a.txt")
    add_check(keep("b.txt"), 0.1)
    queries()  # the first request makes rows that later ones find
    few = queries()
    Folder.objects.bulk_create(Folder(owner=owner, name=f"f{n}") for n in range(30))
    many = Document.objects.bulk_create(Document(owner=owner, name=f"{n}.txt", size=1) for n in range(220))
    for document in many[:40]:
        add_check(document, 0.2)
    assert queries() == few
    pages = [listed(client, page=number) for number in (1, 2, 3)]
    assert [len(page) for page in pages] == [100, 100, 52]
    assert len({name for page in pages for name in page}) == 252


def test_the_preview_shows_the_text_as_text(client, keep):
    document = keep(
        "<b>.docx",
        make_docx("正文里有<script>标签和隐\u200b形字符。\n参考文献\n[1] 张三. 书名[M]. 北京: 出版社, 2001."),
    )
    page = client.get(document.get_absolute_url()).text
    assert "正文里有&lt;script&gt;" in page
    assert "<b>" not in page
    assert "References · left out by default" in page
    assert 'id="flag-1"' in page


def test_a_long_preview_has_pages(client, keep):
    document = keep("long.txt", ("这是开头的一句话。" * 4000 + "这是结尾。").encode())
    assert "这是结尾" not in client.get(document.get_absolute_url()).text
    assert "这是结尾" in client.get(document.get_absolute_url(), {"page": 2}).text


def test_the_preview_lists_a_zip_and_explains_an_unreadable_file(client, keep):
    archive, picture = keep("一班.zip", make_zip({"张三/作业.txt": "a"}, "gbk")), keep("a.docx", b"\x89PNG....")
    assert "张三/作业.txt" in client.get(archive.get_absolute_url()).text
    assert "Unsupported format (PNG)" in client.get(picture.get_absolute_url()).text
