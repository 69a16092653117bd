"""Real files from Word, WPS, LibreOffice and LaTeX read as their manifest says."""

import json
from pathlib import Path

import pytest

from files.errors import UserError
from files.readers.formats import read

pytestmark = pytest.mark.once
FOLDER = Path(__file__).parents[3] / "shared" / "documents"
if not FOLDER.exists():
    pytest.skip("the sample documents in ../shared/documents are absent", allow_module_level=True)
MANIFEST = json.loads((FOLDER / "manifest.json").read_text())["files"]


def squeeze(text):
    return "".join(text.split())


@pytest.mark.parametrize("entry", MANIFEST, ids=lambda entry: entry["file"])
def test_reads_as_the_manifest_says(entry):
    try:
        text = squeeze(read((FOLDER / entry["file"]).read_bytes()).text)
    except UserError as error:
        assert (
            entry.get("refuse", "unsupported" if entry.get("may_refuse") else "a reading").lower() in str(error).lower()
        )
        return
    assert "refuse" not in entry
    assert [part for part in entry.get("exactly_once", []) if text.count(squeeze(part)) != 1] == []
    assert [part for part in entry.get("must_contain", []) if squeeze(part) not in text] == []
    assert [part for part in entry.get("must_not_contain", []) if squeeze(part) in text] == []
    places = [text.index(squeeze(part)) for part in entry.get("in_order", [])]
    assert places == sorted(places)


@pytest.mark.parametrize(
    "name", ["zh_bupt_thesis.dotx", "zh_bupt_usage.pdf", "zh_seu_thesis.docx", "zh_whu_thesis.pdf"]
)
def test_a_real_thesis_has_its_parts_and_no_flags(name):
    reading = read((FOLDER / name).read_bytes())
    kinds = {section.kind for section in reading.sections}
    assert kinds >= {"cover", "declaration", "abstract", "contents", "body", "references", "acknowledgements"}
    assert reading.flags == ()


def test_hidden_text_is_flagged_alike_in_both_of_words_formats():
    old, new = (read((FOLDER / f"tika_testWORD_features.{kind}").read_bytes()) for kind in ("doc", "docx"))
    assert old.flags == new.flags != ()
