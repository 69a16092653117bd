import io
import zipfile

from checker.models import Check, Library
from files.models import AuditEvent
from tests.api.conftest import Program
from tests.api.uploads import upload
from tests.documents import make_docx, make_zip
from tests.helpers import BEES, HONEST, PRINTING, RIVER, run_jobs


def test_a_text_is_checked_against_all_libraries_and_its_report_fetched(api, library):
    answer = api.post("/checks", text=f"{HONEST}\n{RIVER}", name="作业")
    assert (answer.status_code, answer.json()["state"], answer.json()["ratio"]) == (202, "queued", None)
    path = f"/checks/{answer.json()['id']}"
    assert api.get(f"{path}/report").json()["error"]["code"] == "conflict"
    run_jobs()

    report = api.get(f"{path}/report").json()
    [match] = report["matches"]
    assert 0.4 < report["ratio"] == api.get(path).json()["ratio"] < 0.7
    assert (report["document"], match["source"], match["kind"]) == ("作业", "river.txt", "verbatim")
    assert report["text"][match["start"] : match["end"]] in RIVER and match["cosine"] > 0.99
    assert api.get(f"{path}/report/pdf").content.startswith(b"%PDF")
    assert "submitted as a .docx" in api.get(f"{path}/report/word").json()["error"]["message"]
    assert AuditEvent.objects.filter(action="report.download").count() == 1

    Library.objects.update(confidential=True)
    hidden = api.get(f"{path}/report").json()
    assert hidden["ratio"] == report["ratio"] and hidden["sources"][0]["withheld"]
    assert hidden["matches"][0]["excerpt"] == "" and "river" not in str(hidden)


def test_a_file_is_checked_as_an_upload_from_the_file_manager_or_against_another(api, library):
    essay = make_docx(PRINTING)
    stored = api.form("/files", file=upload("论文.docx", essay)).json()["id"]
    ids = [
        api.form("/checks/upload", file=upload("论文.docx", essay), libraries=f"{library.pk},{library.pk}").json()[
            "id"
        ],
        api.post("/checks", file=stored, sensitivity="strict").json()["id"],
        api.form("/comparisons", file=upload("论文.docx", essay), other=upload("b.txt", PRINTING)).json()["id"],
    ]
    run_jobs()
    assert [api.get(f"/checks/{each}").json()["ratio"] for each in ids] == [1, 1, 1]
    assert all(api.get(f"/checks/{each}/report/word").content.startswith(b"PK") for each in ids)


def test_nobody_submits_anothers_file_or_checks_against_anothers_library(api, stranger, library):
    other = Program(stranger)
    file = other.form("/files", file=upload("a.txt", RIVER)).json()["id"]
    private = other.post("/libraries", name="mine").json()["id"]
    answers = [
        api.post("/checks", file=file),
        api.post("/checks", text=RIVER, libraries=[library.pk, private]),
        api.form("/batches", stored=[file]),
    ]
    assert [answer.status_code for answer in answers] == [400] * 3 and not Check.objects.exists()


def test_an_empty_corpus_and_an_unreadable_file_are_said_plainly(api, library):
    check = api.form("/checks/upload", file=upload("scan.png", b"\x89PNG" + bytes(99))).json()["id"]
    run_jobs()
    failed = api.get(f"/checks/{check}").json()
    assert (failed["state"], failed["ratio"]) == ("failed", None) and "PNG" in failed["error"]
    empty = api.post("/libraries", name="empty").json()["id"]
    assert "nothing to check against" in api.post("/checks", text=RIVER, libraries=[empty]).json()["error"]["message"]


def test_a_check_is_cancelled_run_again_and_deleted(api, library):
    path = f"/checks/{api.post('/checks', text=RIVER).json()['id']}"
    assert api.post(f"{path}/cancel").json()["state"] == "cancelled"
    assert [api.get("/checks", state=state).json()["count"] for state in ("cancelled", "queued")] == [1, 0]
    assert [api.post(f"{path}/retry").json()["state"] for _ in range(2)] == ["queued", "queued"]
    run_jobs()
    assert api.post(f"{path}/retry").status_code == 409
    assert (api.delete(path).status_code, api.get(path).status_code) == (204, 404)


def test_a_class_is_cross_checked_without_its_template(api):
    work = make_zip({"甲.txt": f"{BEES}\n{HONEST}".encode(), "乙.txt": f"{BEES}\n{HONEST}".encode(), "空.txt": b""})
    files = [upload("class.zip", work), upload("丙.txt", f"{BEES}\n{RIVER}")]
    batch = api.form("/batches", files=files, cross=True, template=upload("sheet.txt", BEES), name="一班").json()
    assert (batch["name"], batch["finished"]) == ("一班", False)
    run_jobs()
    path = f"/batches/{batch['id']}"
    assert api.get(path).json()["states"] == {"done": 3, "failed": 1} and api.get(path).json()["finished"]
    ratios = {each["name"]: each["batch_ratio"] for each in api.get("/checks", batch=batch["id"]).json()["items"]}
    assert ratios == {"甲.txt": 1, "乙.txt": 1, "丙.txt": 0, "空.txt": None}
    assert api.get(f"{path}/excel").content.startswith(b"PK")
    assert len(zipfile.ZipFile(io.BytesIO(api.get(f"{path}/pdfs", kind="summary").getvalue())).namelist()) == 4
    assert api.delete(path).status_code == 204 and not Check.objects.exists()


def test_one_file_still_makes_a_batch(api, library):
    batch = api.form("/batches", files=upload("a.txt", RIVER)).json()
    assert api.post(f"/batches/{batch['id']}/cancel").json()["states"] == {"cancelled": 1}
    assert [each["name"] for each in api.get("/batches").json()["items"]] == ["a.txt"]


def test_a_reviewer_dismisses_a_match(reviewer, library):
    api = Program(reviewer)
    path = f"/checks/{api.post('/checks', text=RIVER).json()['id']}/report"
    run_jobs()
    assert api.post(f"{path}/decisions", verdict="dismiss", match=1).status_code == 400
    assert api.post(f"{path}/decisions", verdict="dismiss", match=1, ground="cited").json() == {"ratio": 0}
    report = api.get(path).json()
    assert (report["ratio"], report["reviewed"]["ratio"], report["matches"][0]["verdict"]) == (1, 0, "dismiss")
