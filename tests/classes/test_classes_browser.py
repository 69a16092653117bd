"""A teacher's whole round in a browser, against a real worker."""

from playwright.sync_api import expect

from tests.classes.steps import SHEET, letters
from tests.documents import make_docx, make_zip
from tests.helpers import BEES, HONEST, PRINTING, RIVER


def choose(page, field, name, content):
    page.set_input_files(f"[name={field}]", {"name": name, "mimeType": "application/octet-stream", "buffer": content})


def press(page, name, role="button"):
    page.get_by_role("main").get_by_role(role, name=name, exact=True).first.click()


def make_library(page, live):
    page.goto(f"{live.url}/libraries/")
    press(page, "New library", "link")
    page.fill("[name=name]", "Readings")
    press(page, "Create")
    choose(page, "uploads", "readings.zip", make_zip({"river.txt": RIVER, "empty.txt": b""}))
    press(page, "Upload")
    expect(page.locator("tbody .badge.ready")).to_have_count(1)
    expect(page.locator("tbody .badge.failed")).to_have_count(1)


def open_assignment(page, live):
    page.goto(f"{live.url}/assignments/new/")
    page.fill("[name=title]", "Term essay")
    page.fill("[name=members]", "pupil-a pupil-b pupil-c")
    for box in page.locator("[name=libraries]").all():
        box.uncheck()
    page.get_by_label("Readings").check()
    choose(page, "template", "sheet.docx", make_docx(SHEET))
    press(page, "Open the assignment")
    expect(page.locator("#missing li")).to_have_count(3)
    return page.url


def test_from_a_library_to_a_pair_side_by_side(live, page):
    live.add_users(**{"class-teacher": "reviewer", "pupil-a": "member", "pupil-b": "member", "pupil-c": "member"})
    live.sign_in(page, "class-teacher")
    make_library(page, live)
    assignment = open_assignment(page, live)

    live.sign_in(page, "pupil-a")
    page.goto(assignment)
    choose(page, "file", "essay.docx", make_docx([SHEET, RIVER, PRINTING]))
    press(page, "Hand in")
    expect(page.locator("#drafts")).to_contain_text(f"{letters(RIVER) / letters(RIVER + PRINTING):.1%}")

    live.sign_in(page, "class-teacher")
    page.goto(assignment)
    press(page, "Upload for members", "link")
    choose(page, "uploads", "class.zip", make_zip({"pupil-b/作业.txt": f"{SHEET}\n{PRINTING}", "x.txt": HONEST + BEES}))
    press(page, "Upload")
    expect(page.get_by_label("Author: pupil-b/作业.txt")).to_have_value("pupil-b [pupil-b]")
    page.get_by_label("Author: x.txt").fill("赵强")
    press(page, "Confirm and check")
    expect(page.locator("#missing li")).to_have_text(["pupil-c"])

    press(page, "Start a cross-check")
    share = f"{letters(PRINTING) / letters(RIVER + PRINTING):.1%}"
    expect(page.locator("#pairs tbody td.number")).to_have_text(["100.0%", share])
    expect(page.locator("#groups svg text")).to_have_count(2)
    press(page, share, "link")
    expect(page.locator("#viewer")).to_contain_text("pupil-b")
    expect(page.locator("#viewer")).to_contain_text(PRINTING[:20])

    page.goto(assignment)
    press(page, "Add to a library", "link")
    page.get_by_label("Library", exact=True).select_option(label="Readings")
    expect(page.get_by_label("Name of the new library")).to_be_hidden()
    page.get_by_label("Library", exact=True).select_option("")
    press(page, "Add 3 documents")
    expect(page.locator("tbody .badge.ready")).to_have_count(3)
    page.get_by_label("Select all on this page").check()
    press(page, "Delete ticked")
    expect(page.get_by_text("This library is empty")).to_be_visible()
