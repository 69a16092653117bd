"""The file manager in Chromium, against the real site and its worker."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.documents import make_docx
from tests.helpers import HONEST, RIVER

pytestmark = pytest.mark.once
DROP = """async ([selector, name]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["拖进来的一份文件。"], name));
    for (const type of ["dragover", "drop"])
        document.querySelector(selector)
            .dispatchEvent(new DragEvent(type, {dataTransfer, bubbles: true, cancelable: true}));
}"""


def names(page):
    return page.locator("#listing .entry > div > a")


def press(page, label):
    with page.expect_navigation():
        page.get_by_role("button", name=label, exact=True).first.click()


def give_name(page, name):
    page.keyboard.insert_text(name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_teacher_keeps_and_checks_a_class_of_files(live, page, tmp_path):
    for pupil, text in (("张三", RIVER + HONEST), ("李四", RIVER)):
        (tmp_path / "一班" / pupil).mkdir(parents=True)
        (tmp_path / "一班" / pupil / "作业.docx").write_bytes(make_docx(text))
    live.add_users(keeper="member", snooper="member")
    live.sign_in(page, "keeper")
    page.goto(f"{live.url}/files/")

    page.set_input_files("[webkitdirectory]", tmp_path / "一班")
    expect(names(page)).to_have_text(["一班"])
    sent = [
        {"name": name, "mimeType": "text/plain", "buffer": data} for name, data in (("说明.txt", b"a"), ("空.txt", b""))
    ]
    page.set_input_files("[name=files]", sent)
    expect(page.locator("#progress")).to_contain_text("Uploaded: 1 of 2")
    expect(page.locator("#progress")).to_contain_text("空.txt: The file is empty")
    page.evaluate(DROP, ["main", "说明.txt"])
    expect(names(page)).to_have_text(["一班", "说明 (2).txt", "说明.txt"], use_inner_text=True)

    page.get_by_role("link", name="New folder").press("Enter")
    page.keyboard.insert_text("一班")
    page.keyboard.press("Enter")
    expect(page.locator("#naming")).to_contain_text("already something named")
    give_name(page, "存档")
    page.get_by_role("link", name="Rename: 说明 (2).txt").press("Enter")
    give_name(page, "通知")
    with page.expect_response("**/favourite/"):
        page.get_by_role("button", name="Favourite: 通知.txt").press("Space")
    page.get_by_role("checkbox", name="通知.txt").press("Space")
    press(page, "Move")
    page.get_by_label("一班存档").check()
    press(page, "Move")
    expect(page.locator("h1")).to_have_text("一班存档")
    page.get_by_role("link", name="Favourites").click()
    names(page).click()
    expect(page.locator(".preview")).to_contain_text("拖进来的一份文件。")
    private = page.url

    page.goto(f"{live.url}/files/")
    page.get_by_role("checkbox", name="一班", exact=True).check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "一班.zip"
    assert "一班/张三/作业.docx" in zipfile.ZipFile(download.value.path()).namelist()
    press(page, "Check")
    page.check("[name=cross]")
    with page.expect_navigation():
        page.locator("main .button.primary").click()
    expect(page.locator("main")).to_contain_text("100.0%")
    page.goto(f"{live.url}/files/?q=作业")
    expect(page.locator("tr", has_text="李四")).to_contain_text("100.0%")

    page.goto(f"{live.url}/files/")
    page.check("#all")
    press(page, "Delete")
    page.get_by_role("link", name="Trash").click()
    page.get_by_role("checkbox", name="一班存档").check()
    press(page, "Restore")
    press(page, "Empty the trash")
    page.get_by_role("link", name="My files").click()
    expect(names(page)).to_have_text(["一班存档"])
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    live.sign_in(page, "snooper")
    assert page.goto(private).status == 404
