import base64
import io

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import load_workbook

from checker.roles import role_of
from tests.access.steps import NEW_PASSWORDS, handed_over, sign_in, workbook

pytestmark = pytest.mark.usefixtures("issued_hashes")

HEADINGS = ["学号", "姓名", "班级"]
ROWS = [["001", "学生甲", "一班"], ["002", "学生乙", "二班"]]


def upload(admin, rows, **fields):
    lines = "\n".join(",".join(row) for row in [HEADINGS, *rows])
    file = fields.pop("file", lines.encode("gb18030"))
    return admin.post("/admin/users/list/", {"file": SimpleUploadedFile("名单", file), "role": "member", **fields})


def confirm(admin, preview):
    return admin.post("/admin/users/list/confirm/", {"list": preview.context["list"]}, follow=True)


def members(group):
    return sorted(User.objects.filter(groups__name=group).values_list("username", flat=True))


def test_a_list_is_shown_first_then_makes_accounts_groups_and_passwords(admin):
    preview = upload(admin, [], file=workbook([HEADINGS, *ROWS]), group="写作课", role="reviewer")
    assert "学生乙" in preview.text and User.objects.count() == 1
    passwords = handed_over(confirm(admin, preview))
    assert (members("一班"), members("写作课")) == (["001"], ["001", "002"])
    assert role_of(User.objects.get(username="001", first_name="学生甲")) == "reviewer"
    assert sign_in("002", passwords["002"]).url.startswith("/account/first-password/")

    assert "already had an account" in confirm(admin, preview).text
    assert sign_in("001", passwords["001"]).status_code == 302


def test_the_download_keeps_numbers_and_names_as_text(admin):
    page = confirm(admin, upload(admin, [*ROWS, ["003", "=1+1", ""]]))
    sheet = load_workbook(io.BytesIO(base64.b64decode(page.context["workbook"]))).active
    assert {row[0].value: row[2].value for row in sheet.iter_rows(min_row=2)} == handed_over(page)
    assert (sheet["B4"].value, sheet["B4"].data_type) == ("=1+1", "s")


def test_somebody_with_an_account_only_joins_the_groups(admin):
    first = handed_over(confirm(admin, upload(admin, [["A1", "学生甲", "一班"]])))
    second = handed_over(
        confirm(admin, upload(admin, [["a1", "学生甲", "二班"], *ROWS[1:], ["002", "学生乙", "三班"]]))
    )
    assert list(second) == ["002"]
    assert (members("二班"), members("三班")) == (["002", "A1"], ["002"])
    assert sign_in("A1", first["A1"]).status_code == 302


def test_bad_rows_are_all_named_and_nothing_is_made(admin):
    page = upload(admin, [*ROWS, ["", "学生丙", ""], ["administrator", "学生丁", ""]])
    assert [problem[:5] for problem in page.context["problems"]] == ["Row 4", "Row 5"]
    assert User.objects.count() == 1 and not Group.objects.exists()


def test_nothing_is_made_if_a_username_is_taken_after_the_preview(admin, make_user):
    preview = upload(admin, ROWS)
    make_user("002")
    assert "no account was made" in confirm(admin, preview).text
    assert User.objects.count() == 2 and not Group.objects.exists()


def test_numbers_of_uneven_length_are_pointed_out(admin):
    assert "leading zeros" not in upload(admin, ROWS).text
    assert "leading zeros" in upload(admin, [*ROWS, ["99", "学生丙", ""]]).text


def test_a_lost_sheet_is_replaced_only_for_those_who_have_chosen_no_password(admin, client):
    passwords = handed_over(confirm(admin, upload(admin, ROWS, group="全体")))
    client.post(sign_in("001", passwords["001"], client).url, NEW_PASSWORDS)
    again = handed_over(admin.post(f"/admin/groups/{Group.objects.get(name='全体').pk}/passwords/"))
    assert list(again) == ["002"]
    assert (sign_in("002", passwords["002"]).status_code, sign_in("002", again["002"]).status_code) == (200, 302)


def test_a_years_intake_takes_few_queries_and_less_hashing_than_one_sign_in(admin, django_assert_max_num_queries):
    preview = upload(admin, [[f"{n:06}", "学生", "一班"] for n in range(2000)])
    with django_assert_max_num_queries(100):
        passwords = handed_over(confirm(admin, preview))
    assert len(set(passwords.values())) == len(members("一班")) == 2000
    hashes = User.objects.filter(groups__name="一班").values_list("password", flat=True)
    assert sum(int(each.split("$")[1]) for each in hashes) < PBKDF2PasswordHasher.iterations


def test_the_first_sign_in_stores_the_password_at_full_strength(admin, settings):
    settings.PASSWORD_HASHERS = settings.PASSWORD_HASHERS[::-1]
    passwords = handed_over(confirm(admin, upload(admin, ROWS)))
    sign_in("001", passwords["001"])
    assert f"${PBKDF2PasswordHasher.iterations}$" in User.objects.get(username="001").password
