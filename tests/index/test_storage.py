import multiprocessing
import os
import random
import shutil
import signal
from pathlib import Path

import pytest
from django.conf import settings

from checker.engine.findings import Entry
from checker.engine.index import DamagedIndex, Index, lexicon
from tests.index.texts import chinese

pytestmark = pytest.mark.once

OLD, NEW, OTHER = (chinese(random.Random(seed), 5) for seed in range(3))


def reopen(index):
    return Index(index.folder, settings.MODEL_CACHE)


def holders(index, text):
    return index.search(text).runs["source"].tolist()


def test_text_comes_back_exactly_even_after_its_segment_is_rewritten(make_index):
    texts = ["", "😀\uffff甲\0\ud800𠀀\r\n" + OLD, OTHER]
    index = make_index(texts)
    index.update([], [2], "")
    assert [reopen(index).text(number) for number in (0, 1)] == texts[:2]
    for start, end in ((0, 3), (5, 9), (9, 5), (20, 10_000)):
        assert index.text(1, start, end) == texts[1][start:end]


def test_a_reader_follows_replacement_and_removal(make_index):
    writer = make_index([OLD, OTHER])
    reader = reopen(writer)
    writer.update([Entry(0, 0, NEW)], [1, 99], "second")
    assert (reader.stamp, reader.text(0)) == ("second", OLD)
    assert [holders(reader, text) for text in (OLD, NEW, OTHER)] == [[], [0], []]
    assert reader.sources() == {0}


def test_removed_text_leaves_the_disk(make_index):
    def stored():
        return b"".join(path.read_bytes() for path in index.folder.iterdir())

    index = make_index([OLD, OTHER])
    assert OLD.encode("utf-16-le") in stored()
    index.update([], [0], "")
    assert OLD[:10].encode("utf-16-le") not in stored()


def test_small_updates_are_merged_and_leave_large_segments_alone(make_index):
    index = make_index([OTHER * 500])
    (large,) = index.folder.glob("*.arrays")
    for number in range(1, 65):
        index.update([Entry(number, 0, OLD)], [], "")
    assert large.exists()
    assert len(list(index.folder.glob("*.arrays"))) <= 7
    assert holders(index, OLD) == list(range(1, 65))


def update_until_killed(index, steps):
    def dying(operation):
        def step(*arguments, **options):
            if next(countdown) == 0:
                os.kill(os.getpid(), signal.SIGKILL)
            return operation(*arguments, **options)

        return step

    countdown = iter(range(steps, -100, -1))
    Path.replace, Path.unlink = dying(Path.replace), dying(Path.unlink)
    index.update([Entry(0, 0, NEW)], [], "second")


@pytest.mark.parametrize("before", [[], [OLD]])
def test_an_update_killed_at_any_step_happened_wholly_or_not_at_all(make_index, before):
    stamps = set()
    for steps in range(7):
        index = make_index(before)
        child = multiprocessing.get_context("fork").Process(target=update_until_killed, args=(index, steps))
        child.start()
        child.join()
        index = reopen(index)
        stamps.add(index.stamp)
        assert [index.text(source) for source in index.sources()] == ([NEW] if index.stamp == "second" else before)
        index.update([Entry(0, 0, OTHER)], [], "third")
        assert len(list(index.folder.iterdir())) == 2
    assert len(stamps) == 2


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("pattern", ["manifest", "*.arrays"])
@pytest.mark.parametrize(
    "damage", [Path.unlink, flip_a_bit, lambda path: os.truncate(path, 0), lambda path: os.truncate(path, 50)]
)
def test_damage_is_reported_to_new_and_open_indexes(make_index, pattern, damage):
    index = make_index([OLD])
    index.search(OLD)
    damage(next(index.folder.glob(pattern)))
    for use in (lambda: reopen(index), lambda: index.search(OLD), lambda: index.update([], [], ""), index.verify):
        with pytest.raises(DamagedIndex):
            use()


def test_a_deleted_folder_is_never_taken_for_an_empty_corpus(make_index):
    index = make_index([OLD])
    shutil.rmtree(index.folder)
    for _ in range(2):
        with pytest.raises(DamagedIndex):
            index.search(OLD)


def test_another_version_is_refused(make_index, monkeypatch):
    index = make_index([OLD])
    monkeypatch.setattr("checker.engine.index.index.VERSION", 0)
    with pytest.raises(DamagedIndex, match="another version"):
        reopen(index)


def test_a_damaged_lexicon_is_built_again_the_same(make_index, monkeypatch, tmp_path):
    checksum = make_index().lexicon.checksum
    monkeypatch.setattr(lexicon, "INSTALLED", tmp_path / "absent")
    folder = tmp_path / f"lexicon-{lexicon.VERSION}"
    folder.mkdir()
    (folder / f"{checksum}.arrays").write_bytes(b"cut short")
    assert lexicon.load_lexicon(tmp_path).checksum == checksum
