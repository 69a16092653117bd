import io
import json

import pypdfium2
import pytest
from django.core.management import CommandError, call_command

from checker.models import Source
from tests.documents import make_docx, make_zip
from tests.helpers import BEES, HONEST, PRINTING, RIVER, RIVER_REWORDED, SOURCES
from tests.live import Site

pytestmark = pytest.mark.django_db


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def lines(*arguments, fails=False):
    out = io.StringIO()
    try:
        call_command(*map(str, arguments), "--json", stdout=out)
    except CommandError:
        assert fails
    else:
        assert not fails
    return [json.loads(line) for line in out.getvalue().splitlines()]


def test_importing_again_adds_nothing_and_a_bad_file_stops_no_other(tmp_path, capsys):
    folder = write(tmp_path / "corpus", SOURCES | {"copy.txt": RIVER, "empty.txt": ""})
    for expected in ("3 added, 1 already there, 1 failed", "0 added, 4 already there, 1 failed"):
        with pytest.raises(CommandError):
            call_command("import_corpus", folder, "--library", "Papers")
        printed = capsys.readouterr()
        assert expected in printed.out
        assert "empty.txt" in printed.err
    assert Source.objects.count() == 3


def test_copied_and_reworded_passages_are_found_at_their_offsets(tmp_path):
    call_command("import_corpus", write(tmp_path / "corpus", {"a/river.txt": RIVER, "printing.txt": PRINTING}))
    text = f"{PRINTING}\n{HONEST}\n{RIVER_REWORDED}\n"
    [line] = lines("check_documents", write(tmp_path, {"essay.txt": text}) / "essay.txt")
    copied, reworded = line["matches"]
    assert (line["document"], line["characters"]) == ("essay.txt", sum(map(str.isalnum, text)))
    assert (copied["source"], copied["kind"], copied["cosine"]) == ("printing.txt", "verbatim", 1)
    assert text[copied["start"] : copied["end"]] == PRINTING[copied["source_start"] : copied["source_end"]]
    assert (reworded["source"], reworded["kind"]) == ("a/river.txt", "paraphrase")
    assert reworded["euclidean"] == pytest.approx((2 - 2 * reworded["cosine"]) ** 0.5, abs=0.01)
    marked = sum(sum(map(str.isalnum, text[m["start"] : m["end"]])) for m in line["matches"])
    assert line["ratio"] == pytest.approx(marked / line["characters"], abs=1e-5)


def test_a_zip_gives_a_line_and_a_pdf_for_each_document(library, tmp_path):
    inside = {
        "张三/作业.docx": make_docx(RIVER),
        "张三/作业.txt": HONEST.encode(),
        "李四/作业.docx": b"PK\x03\x04 torn",
    }
    write(tmp_path, {"class.zip": make_zip(inside)})
    copied, honest, torn = lines("check_documents", tmp_path / "class.zip", "--pdf", tmp_path / "out", fails=True)
    assert (copied["document"], copied["ratio"], honest["ratio"]) == ("张三/作业.docx", 1, 0)
    assert set(torn) == {"document", "error"}
    assert {path.name for path in (tmp_path / "out" / "张三").iterdir()} == {"作业.pdf", "作业 (2).pdf"}
    pages = pypdfium2.PdfDocument(tmp_path / "out" / "张三" / "作业.pdf")
    assert RIVER[:10] in "".join(page.get_textpage().get_text_range() for page in pages)


def test_an_empty_corpus_and_a_missing_model_are_errors_and_not_zero(tmp_path, settings):
    essay = write(tmp_path, {"essay.txt": RIVER}) / "essay.txt"
    with pytest.raises(CommandError, match="nothing to check against"):
        call_command("check_documents", essay)
    [alone] = lines("check_documents", essay, "--cross", fails=True)
    assert "at least two authors" in alone["error"]
    call_command("import_corpus", essay)
    settings.MODEL = str(tmp_path / "no-model")
    with pytest.raises(CommandError, match="model is not available"):
        call_command("check_documents", essay)


def test_private_libraries_are_out_of_a_commands_reach(library, owner, tmp_path):
    library.owner = owner
    library.save()
    with pytest.raises(CommandError, match="nothing to check against"):
        call_command("check_documents", write(tmp_path, {"essay.txt": RIVER}) / "essay.txt")


def test_pairs_are_compared_in_order_and_a_missing_file_is_named(tmp_path):
    pairs = "in/a.txt\tin/b.txt\r\n\r\nin/a.txt\tin/gone.txt\r\nin/b.txt\tin/c.txt\r\n".encode("utf-8-sig")
    write(tmp_path, {"in/a.txt": f"{HONEST}\n{BEES}", "in/b.txt": BEES, "in/c.txt": RIVER, "pairs.tsv": pairs})
    shared, gone, unrelated = lines("compare_documents", "--pairs", tmp_path / "pairs.tsv", fails=True)
    assert [(match["source"], match["start"]) for match in shared["matches"]] == [("b.txt", len(HONEST) + 1)]
    assert "gone.txt" in gone["error"]
    assert (unrelated["document"], unrelated["matches"]) == ("b.txt", [])


def test_plain_text_is_read_unchanged_on_one_line_of_json(tmp_path):
    text = f"{RIVER}\0\u2028{BEES}\n"
    [line] = lines("read_document", write(tmp_path, {"a.txt": text}) / "a.txt")
    assert line["text"] == text
    assert [(part["kind"], part["checked"]) for part in line["sections"]] == [("body", True)]


@pytest.mark.once
def test_json_is_utf8_whatever_the_locale(tmp_path):
    essay = write(tmp_path, {"a.txt": RIVER}) / "a.txt"
    printed = Site(tmp_path).run("read_document", essay, "--json", PYTHONIOENCODING="ascii").stdout
    assert RIVER in printed
