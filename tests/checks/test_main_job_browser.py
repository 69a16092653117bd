"""The main job as a new administrator does it, on a site that has just been started."""

import signal

import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.documents import make_docx, make_zip
from tests.helpers import HONEST, PRINTING, RIVER, RIVER_REWORDED
from tests.live import Site


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


@pytest.fixture
def site(tmp_path):
    fresh = Site(tmp_path)
    yield fresh
    fresh.stop()


def start_check(page):
    page.get_by_role("button", name="Start the check").click()


def test_from_the_first_link_to_a_pdf(site, page):
    server = site.serve()
    link = site.make_first_administrator(page)
    assert page.request.get(link).status == 404
    site.sign_in(page, "first")

    page.get_by_role("button", name="Load the sample library").click()
    page.get_by_role("button", name="Check the sample paper").click()
    page.wait_for_url("**/report*/**")

    page.goto(f"{site.url}/admin/libraries/")
    page.get_by_role("link", name="New library").first.click()
    page.fill("[name=name]", "Journals")
    page.get_by_role("button", name="Create").click()
    sources = make_zip({"河道修复.txt": RIVER.encode("gb18030"), "印刷史.docx": make_docx(PRINTING)})
    page.set_input_files("[name=uploads]", file("sources.zip", sources))
    page.get_by_role("button", name="Upload").click()
    expect(page.locator(".badge.ready")).to_have_count(2)

    page.goto(site.url)
    page.set_input_files("[name=files]", file("论文.docx", make_docx(f"{HONEST}\n{RIVER_REWORDED}")))
    start_check(page)
    page.wait_for_url("**/report*/**")
    expect(page.locator("main")).to_contain_text("河道修复")
    with page.expect_download() as download:
        page.locator("a[href*='full']").first.dispatch_event("click")
    text = "".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(download.value.path()))
    assert "河道修复" in text
    assert RIVER_REWORDED[:10] in text

    page.goto(f"{site.url}/paste/")
    page.fill("[name=text]", PRINTING)
    start_check(page)
    page.wait_for_url("**/report*/**")
    expect(page.locator("main")).to_contain_text("100.0%")

    page.goto(site.url)
    batch = [file("甲.docx", make_docx(RIVER)), file("乙.txt", HONEST.encode()), file("丙.docx", b"")]
    page.set_input_files("[name=files]", batch)
    start_check(page)
    for name, outcome in (("甲.docx", "100.0%"), ("乙.txt", "0.0%"), ("丙.docx", "is empty")):
        expect(page.get_by_role("row").filter(has_text=name)).to_contain_text(outcome)

    server.send_signal(signal.SIGINT)
    assert server.wait(60) == 0
    assert site.query("SELECT * FROM checker_worker") == []
    assert "Traceback" not in site.log.read_text()
