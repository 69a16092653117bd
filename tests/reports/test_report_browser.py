"""The viewer, the review and the verification page, in Chromium."""

import hashlib
import json

import pytest
from playwright.sync_api import expect

from tests.reports.results import pdf_text

pytestmark = pytest.mark.once
FILE = b"the file that was checked"
SEED = f"""
import json
from tests.helpers import RIVER
from tests.reports.results import *
from tests.reports.test_figures import paper
reviewer, author = (User.objects.get(username=name) for name in ("examiner", "candidate"))
text, source = "𠀀𠀁开头。孔隙很容易被灰尘堵塞。", origin(1)
edited = result(text, [passage(text, "头。孔隙很容易被灰尘堵塞", source, "头。孔隙容易被泥沙堵塞", "edited")], [source])
checks = {{
    "viewed": stored(author, paper(), sha256={hashlib.sha256(FILE).hexdigest()!r}),
    "reviewed": official(reviewer, author, paper()),
    "edited": stored(author, edited),
    "long": stored(author, spread((RIVER + "\\n") * 1900, 1000)),
}}
print(json.dumps({{name: check.pk for name, check in checks.items()}}))
"""


@pytest.fixture(scope="module")
def reports(live):
    live.add_users(examiner="reviewer", candidate="member")
    return {name: f"{live.url}/checks/{pk}/report/" for name, pk in json.loads(live.python(SEED)).items()}


def shows(page, match):
    expect(page.locator("#pane .match")).to_have_attribute("data-id", match)


def test_stepping_and_filtering(live, reports, page):
    live.sign_in(page, "candidate")
    page.goto(reports["viewed"])
    page.click('#document mark[data-id="2"]')
    shows(page, "2")
    expect(page.locator("#pane")).to_contain_text("Title 2")
    for key, match in (("ArrowRight", "3"), ("j", "4"), ("j", "1"), ("k", "4")):
        page.keyboard.press(key)
        shows(page, match)
    page.uncheck('[name="kind"][value="verbatim"]')
    expect(page.locator("#position")).to_have_text("2 / 2")
    page.keyboard.press("ArrowRight")
    shows(page, "2")
    page.check('[name="kind"][value="verbatim"]')
    page.click('.sources [data-origin="corpus:2"]')
    expect(page.locator("#document mark")).to_have_count(3)
    page.fill('[name="least"]', "5")
    page.reload()
    expect(page.locator("#document mark:not(.off)")).to_have_text(["己庚辛壬癸", "子丑寅卯辰巳午未申酉。"])

    page.goto(reports["edited"])
    expect(page.locator("#document .differs")).to_have_text(["很", "灰尘"])
    expect(page.locator(".excerpt .differs")).to_have_text(["泥沙"])

    page.goto(reports["long"])
    page.keyboard.press("k")
    shows(page, "1000")
    expect(page.locator('#document mark[data-id="1000"]').first).to_be_in_viewport()


def test_a_reviewer_dismisses_confirms_and_undoes(live, reports, page):
    live.sign_in(page, "examiner")
    page.goto(reports["reviewed"])
    page.click('#document mark[data-id="2"]')
    shows(page, "2")
    page.select_option('#pane [name="ground"]', "cited")
    page.fill('#pane [name="reason"]', "jk: see note 4")
    page.get_by_role("button", name="Dismiss", exact=True).click()
    expect(page.locator("#total")).to_have_text("49.2%")
    expect(page.locator("#before")).to_have_text("Before review: 65.6%")
    expect(page.locator("#review")).to_contain_text("jk: see note 4")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#total")).to_have_text("65.6%")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#pane .ruling")).to_contain_text("Confirmed")
    page.click('.sources [data-origin="corpus:1"]')
    page.select_option('.sources [name="ground"]', "own")
    page.get_by_role("button", name="Dismiss this source").click()
    expect(page.locator("#total")).to_have_text("41.0%")
    with page.expect_download() as download:
        page.get_by_role("link", name="Full text PDF").click()
    assert "41.0%" in pdf_text(download.value.path().read_bytes())


def test_on_a_phone_the_source_opens_under_its_passage(live, reports, page):
    page.set_viewport_size({"width": 375, "height": 700})
    live.sign_in(page, "candidate")
    page.goto(reports["viewed"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    expect(page.locator("#pane")).to_be_hidden()
    page.click('#document mark[data-id="3"]')
    shows(page, "3")
    passage, pane = (page.locator(each).bounding_box() for each in ('#document mark[data-id="3"]', "#pane"))
    assert 0 <= passage["y"] < pane["y"]
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#pane")).to_be_hidden()


def test_the_verification_page_tells_the_checked_file_from_another(live, reports, page):
    live.sign_in(page, "candidate")
    page.goto(reports["viewed"])
    address = page.get_by_role("link", name="Report number").get_attribute("href")
    page.context.clear_cookies()
    page.goto(live.url + address)
    for content, verdict in ((FILE + b".", "No: this file differs"), (FILE, "Yes: this is exactly")):
        page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": content})
        expect(page.get_by_text(verdict)).to_be_visible()
