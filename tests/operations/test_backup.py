import zipfile

import pytest

from tests.live import Site
from tests.operations.scenes import act

SHOW = "print([(r.number, r.data, r.subject.created) for r in Report.objects.all()], list(Source.objects.values()))"


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("old"))
    site.run("migrate")
    act(
        site,
        "from checker.corpus.sources import delete_sources\n"
        "checked(owner, BEES, library); delete_sources(library.sources.filter(name='bees.txt'))",
    )
    site.run("backup", site.folder / "site.zip")
    return site


def test_a_restored_site_is_whole_and_reuses_no_id(old, tmp_path):
    new = Site(tmp_path)
    new.run("migrate")
    new.run("restore", old.folder / "site.zip")
    assert new.python(SHOW) == old.python(SHOW)
    code = "from files import store\nprint(store.read(Check.objects.get().file) == BEES.encode())\n"
    assert act(new, code + "print(make_library('New', {'a.txt': HONEST}).sources.get().pk)").split() == ["True", "4"]


def test_neither_a_site_nor_a_backup_is_overwritten(old):
    assert "has users" in old.run("restore", old.folder / "site.zip", check=False).stderr
    assert "exists already" in old.run("backup", old.folder / "site.zip", check=False).stderr


@pytest.mark.parametrize(
    ("before", "after", "cause"), [(b'"owner"', b'"other"', "checksum"), (b'"format": 1', b'"format": 9', "newer")]
)
def test_an_altered_backup_is_refused_before_anything_is_written(old, tmp_path, before, after, cause):
    with zipfile.ZipFile(old.folder / "site.zip") as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, good.read(name).replace(before, after))
    assert cause in Site(tmp_path).run("restore", tmp_path / "bad.zip", check=False).stderr
    assert not (tmp_path / "data" / "files").exists()
