import shutil

import pytest

from checker.corpus.replica import replica
from checker.corpus.sources import delete_sources
from checker.models import Change
from tests.helpers import HONEST, RIVER, checked, make_library


def index_files():
    return [path for path in replica().folder.rglob("*") if path.is_file() and path.stat().st_size]


def replace_each(change):
    for path in index_files():
        content = change(path.read_bytes())
        path.unlink()
        path.write_bytes(content)


DAMAGE = {
    "deleted": lambda: shutil.rmtree(replica().folder),
    "largest file deleted": lambda: max(index_files(), key=lambda path: path.stat().st_size).unlink(),
    "truncated": lambda: replace_each(lambda content: content[: len(content) // 2]),
    "zeroed": lambda: replace_each(lambda content: bytes(len(content))),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("restarted", [False, True])
def test_a_damaged_index_gives_the_same_result(owner, library, damage, restarted):
    before = checked(owner, RIVER + HONEST, library)
    DAMAGE[damage]()
    if restarted:
        replica.cache_clear()
    assert checked(owner, RIVER + HONEST, library).ratio == before.ratio > 0


def test_an_index_of_another_history_is_not_trusted(owner, library):
    assert checked(owner, RIVER, library).ratio == 1
    last = Change.objects.latest("pk").pk
    delete_sources(library.sources.all())
    other = make_library("Restored", {"zongzi.txt": HONEST})
    Change.objects.all().delete()
    Change.objects.create(pk=last, source=other.sources.get().pk)
    assert checked(owner, HONEST, other).ratio == 1
