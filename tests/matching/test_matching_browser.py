"""An administrator takes a Siamese model from upload to rollback, with the real worker."""

import shutil

from playwright.sync_api import expect

from tests import helpers
from tests.encoders import tiny
from tests.live import wait_for

LIBRARY = """
from tests import helpers
user, paper = User.objects.get(username="matcher"), helpers.RIVER + helpers.PRINTING
texts = {"draft.txt": paper, "final.txt": paper + "感谢审稿人。", "bees.txt": helpers.BEES}
print(helpers.make_library("Matching", texts, owner=user).pk)
"""
CHECK = """
from checker.checks.submit import Options, pasted, submit
user = User.objects.get(username="matcher")
print(submit(owner=user, works=[pasted({text!r})], options=Options([{library}]))[0].pk)
"""


def finished_check(live, library):
    check = live.python(CHECK.format(text=helpers.HONEST + helpers.PRINTING, library=library))
    state = f"select state from checker_check where id = {check} and finished is not null"
    assert wait_for(lambda: live.query(state)) == [("done",)]


def test_models_search_and_duplicates(live, page, tmp_path):
    live.add_users(matcher="administrator")
    library = live.python(LIBRARY)
    finished_check(live, library)
    live.sign_in(page, "matcher")

    page.goto(f"{live.url}/admin/models/")
    page.get_by_role("link", name="Register a model").click()
    page.get_by_label("Name").fill("Siamese")
    page.set_input_files(
        "[name=file]", shutil.make_archive(tmp_path / "model", "zip", tiny.bilstm(tmp_path / "bilstm"))
    )
    page.get_by_role("button", name="Register the model").click()
    page.get_by_label("Number of recent checks").fill("1")
    page.get_by_role("button", name="Start a trial").click()
    expect(page.get_by_text("Mean ratio with this model")).to_be_visible()
    page.get_by_role("button", name="Activate the model").click()
    try:
        expect(page.get_by_role("row", name="Siamese BiLSTM")).to_contain_text("In use")
        finished_check(live, library)
        page.reload()
        expect(page.get_by_role("heading", name="Siamese")).to_be_visible()
    finally:
        page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("rolled back")).to_be_visible()

    page.goto(f"{live.url}/libraries/{library}/duplicates/")
    page.get_by_role("button", name="Scan the library").click()
    page.get_by_role("button", name="Keep this one").last.click()
    expect(page.get_by_text("Merged into final")).to_be_visible()

    page.goto(f"{live.url}/matching/search/?library={library}")
    page.get_by_label("Sentence or question").fill("活字印刷的字模可以反复使用")
    page.get_by_role("button", name="Search", exact=True).click()
    best = page.locator(".results li").first
    expect(best).to_contain_text("活字印刷把单字做成")
    best.get_by_role("button", name="Right match").click()
    expect(best.get_by_role("button", name="Right match")).to_have_attribute("aria-pressed", "true")
    assert live.query("select count(*) from checker_feedback") == [(1,)]
