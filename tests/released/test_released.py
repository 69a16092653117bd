"""Every released version's data folder must open, and its backup restore, with nothing lost."""

import shutil

import pytest

from tests.live import Site
from tests.released.make import RELEASES, TOKEN

VERSIONS = sorted(path.parent.name for path in RELEASES.glob("*/backup.zip"))


def inspect():
    """Runs inside the site, and sees what `make.fill` left through the pages and the API."""
    import io
    import zipfile

    from django.test import Client

    from tests.helpers import BEES, PASSWORD, RIVER_REWORDED, run_jobs

    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {TOKEN}", "Accept-Language": "en"})
    assert client.login(username="teacher", password=PASSWORD)

    def get(path):
        response = client.get(path)
        assert response.status_code == 200, path
        return response

    def ratios():
        return {check["name"]: check["ratio"] for check in get("/api/v1/checks").json()["items"]}

    found = ratios()
    assert 0.5 < found.pop("论文.docx") < 0.9 and 0.4 < found.pop("作业.txt") < 0.7
    assert found == {"甲.txt": 1, "乙.txt": 1, "丙.docx": None, "排队.txt": None}
    reworded, of_deleted_source = get("/api/v1/checks/1/report").json()["matches"]
    assert (reworded["source"], reworded["kind"]) == ("river.txt", "paraphrase")
    assert BEES[:40] in of_deleted_source["excerpt"]
    assert get("/api/v1/checks/2/report").json()["reviewed"]["ratio"] == 0
    assert get("/api/v1/checks/1/report/pdf").getvalue().startswith(b"%PDF")
    stored = zipfile.ZipFile(io.BytesIO(get("/api/v1/files/1/content").getvalue()))
    assert RIVER_REWORDED in stored.read("word/document.xml").decode()
    pages = {
        "/checks/": "is empty",
        "/checks/1/report/": "论文库",
        "/batches/1/overview/": "甲.txt",
        "/assignments/1/": "pupil",
        "/libraries/1/": "printing",
        "/admin/groups/": "一班",
        "/admin/settings/": 'value="20"',
        "/admin/audit/": "Dismissed a match",
    }
    assert [path for path, words in pages.items() if words not in get(path).text] == []
    run_jobs()
    assert ratios()["排队.txt"] == 1


def assert_whole(site):
    site.python("from tests.released.test_released import inspect; inspect()")
    assert site.run("doctor").stdout == "All is in order.\n"


@pytest.mark.once
def test_the_first_release_is_among_them():
    assert "0.1.0" in VERSIONS


@pytest.mark.once
@pytest.mark.parametrize("version", VERSIONS)
def test_a_data_folder_opens(version, tmp_path):
    shutil.copytree(RELEASES / version / "data", tmp_path / "data")
    site = Site(tmp_path, DATABASE_URL="", CELERY_BROKER_URL="")
    site.run("migrate")
    assert_whole(site)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_backup_restores(version, tmp_path):
    site = Site(tmp_path)
    site.run("restore", RELEASES / version / "backup.zip")
    assert_whole(site)


@pytest.mark.once
def test_the_migrations_describe_the_models(tmp_path):
    assert "No changes detected" in Site(tmp_path).run("makemigrations", "--check", "--dry-run").stdout
