"""The product as it is installed: from a wheel and from a git URL, away from the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from urllib.request import urlopen

import pypdfium2
import pytest

from checker.engine.index.lexicon import INSTALLED as COMPILED
from tests.live import ROOT, Site, need
from tests.texts import HONEST, RIVER, RIVER_REWORDED

pytestmark = pytest.mark.once
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation", "--quiet")


def pip(python, *arguments):
    subprocess.run([sys.executable, "-m", "pip", "--python", python, *arguments, *OFFLINE], check=True)


def install(requirement, folder):
    """Into a new environment that borrows this one's dependencies. Gives its site-packages."""
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    pip(folder / "bin" / "python", "install", "--no-compile", requirement)
    return packages


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip(sys.executable, "wheel", "--wheel-dir", folder, ROOT)
    [wheel] = folder.glob("duizhao-*.whl")
    return install(wheel, folder / "venv")


@pytest.fixture
def from_git(tmp_path):
    """Of the files as they are now, which need not have been committed."""
    git = [need(shutil.which("git"), "git"), "--git-dir", tmp_path / "repository", "--work-tree", ROOT]
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "--quiet"], ["add", "--all"], [*identity, "commit", "--quiet", "--message=All"]):
        subprocess.run([*git, *arguments], check=True)
    return install(f"git+{(tmp_path / 'repository').as_uri()}", tmp_path / "venv")


@pytest.fixture(params=["from_wheel", "from_git"])
def site(request, tmp_path, monkeypatch):
    packages = request.getfixturevalue(request.param)
    # Compiling the kernels again would take a minute.
    shutil.copytree(COMPILED, packages / COMPILED.relative_to(ROOT), ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    site = Site(tmp_path / "site", program=[packages.parents[2] / "bin" / "duizhao"], XDG_DATA_HOME=str(tmp_path))
    del site.environment["DUIZHAO_DATA_DIR"]
    yield site
    site.stop()


def test_an_installed_copy_does_the_main_job(site, page, tmp_path):
    site.serve()
    assert (tmp_path / "duizhao" / "duizhao.sqlite3").exists()
    with urlopen(f"{site.url}/login/") as answer:
        assert "登录" in answer.read().decode()
    site.make_first_administrator(page)
    page.get_by_role("button", name="Load the sample library").click()
    page.get_by_role("button", name="Check the sample paper").click()
    page.wait_for_url("**/report*/**")
    assert page.request.get(f"{site.url}/static/css/site.css").ok

    (tmp_path / "river.txt").write_text(RIVER, "utf-8")
    (tmp_path / "essay.txt").write_text(f"{HONEST}\n{RIVER_REWORDED}", "utf-8")
    site.run("import_corpus", "river.txt")
    [match] = json.loads(site.run("check_documents", "essay.txt", "--json", "--pdf", "out").stdout)["matches"]
    assert match["source"] == "river.txt"
    with pypdfium2.PdfDocument(tmp_path / "out" / "essay.pdf") as pdf:
        assert "检测报告" in pdf[0].get_textpage().get_text_range()
