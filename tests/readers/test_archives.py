import io
import unicodedata
import zipfile

import pytest

from files.readers import limits
from files.readers.archives import unpack, walk
from tests.documents import make_docx, make_zip

pytestmark = pytest.mark.once


def members(data, name="class.zip"):
    return {m.name: m.data if isinstance(m.data, bytes) else str(m.data) for m in unpack(name, io.BytesIO(data))}


@pytest.mark.parametrize("encoding", [None, "gbk", "utf-8"])
@pytest.mark.parametrize("names", [["张三/作业.txt", "李四/作业.txt"], ["2023/印刷.txt"], ["喆.txt"], ["café.txt"]])
def test_names_survive_whoever_made_the_zip(names, encoding):
    assert list(members(make_zip(dict.fromkeys(names, "x"), encoding))) == names


def test_stray_files_are_skipped_and_paths_made_plain():
    strays = ["__MACOSX/a/._b.txt", "a/.DS_Store", "a/Thumbs.db", "a/~$b.docx", "a/"]
    kept = ["../../up.txt", "甲\\乙.txt", unicodedata.normalize("NFD", "é.txt")]
    assert list(members(make_zip(dict.fromkeys(strays + kept, "x")))) == ["up.txt", "甲/乙.txt", "é.txt"]


def test_a_document_gives_itself_even_if_it_is_a_zip():
    docx = make_docx("text")
    assert members(docx, "a.zip") == {"a.zip": docx}
    assert members(make_zip({"in.zip": make_zip({"a.docx": docx})})) == {"in.zip/a.docx": docx}


def test_a_bad_member_fails_alone(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 1000)
    data = bytearray(make_zip({"locked": "a", "broken": "b" * 99, "large": "c" * 1001, "good": "d"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    data[data.index(b"broken") + 8] ^= 0xFF
    found = members(bytes(data))
    assert "password-protected" in found["locked"]
    assert "damaged" in found["broken"]
    assert "larger than" in found["large"]
    assert found["good"] == b"d"


def test_bounds_on_nesting_count_and_size(monkeypatch):
    nested = b"x"
    for _ in range(limits.MAX_NESTING + 1):
        nested = make_zip({"z.zip": nested})
    assert "nested more than 3" in members(nested)["z.zip/z.zip/z.zip"]
    assert "holds no documents" in members(make_zip({".DS_Store": "x"}))["class.zip"]
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 2**20)
    assert "too large once unpacked" in members(make_zip({str(n): bytes(2**20) for n in range(3)}))["class.zip"]
    monkeypatch.setattr(limits, "MAX_ARCHIVE_FILES", 2)
    assert "more than 2 files" in members(make_zip(dict.fromkeys("abc", "x")))["class.zip"]


def test_an_unusual_method_is_named():
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.txt", "x")
    assert "compression method" in members(output.getvalue())["a.txt"]


def test_walk_names_files_from_what_was_given(tmp_path):
    (tmp_path / "class" / "张三").mkdir(parents=True)
    (tmp_path / "empty").mkdir()
    (tmp_path / "class" / "张三" / "作业.txt").write_text("x")
    (tmp_path / "class" / ".DS_Store").write_text("x")
    (tmp_path / "class" / "late.zip").write_bytes(make_zip({"a.txt": "x"}))
    given = ["class", "class/late.zip", "class/张三/作业.txt", "empty", "absent.txt"]
    found = [(member.name, member.data == b"x") for member in walk(tmp_path / path for path in given)]
    assert found == [
        ("late.zip/a.txt", True),
        ("张三/作业.txt", True),
        ("a.txt", True),
        ("作业.txt", True),
        ("empty", False),
        ("absent.txt", False),
    ]
