"""The same text reads the same in every format, and each bad file gets its own message."""

import random
from xml.sax.saxutils import escape

import pytest

from files.errors import UserError
from files.readers import limits
from files.readers.formats import read, read_text
from tests.documents import make_docx, make_pdf, make_zip
from tests.readers.binary_word import make_doc, make_ole
from tests.readers.texts import (
    CITY,
    PARTS,
    SALT,
    THESIS,
    checked_text,
    letters,
    make_odt,
    make_rtf,
    odt_file,
    paragraph,
    run,
    word_file,
)

pytestmark = pytest.mark.once
SAVERS = {
    "docx": make_docx,
    "doc": lambda text: make_doc([(text.replace("\n", "\r"), b"")]),
    "pdf": lambda text: make_pdf(text, running_head="某某大学硕士学位论文"),
    "rtf": make_rtf,
    "odt": make_odt,
    "html": lambda text: ("<html><body><p>" + escape(text).replace("\n", "<p>")).encode("gb18030"),
    "windows text": lambda text: text.replace("\n", "\r\n").encode("gb18030"),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("kind", SAVERS)
def test_a_thesis_has_the_same_parts_in_every_format(kind):
    reading = read(SAVERS[kind](THESIS))
    found = [(section.kind, letters(reading.text[section.start : section.end])) for section in reading.sections]
    assert found == [(kind, letters(text)) for kind, text in PARTS]
    assert reading.flags == ()
    assert read(SAVERS[kind](THESIS), plain=True).text == reading.text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CITY, "utf-8-sig"),
        (CITY[:12], "gb18030"),
        (CITY + "\x00\x1a" + CITY, "gb18030"),
        (SALT, "utf-16-le"),
        ("\ufeff" + CITY, "utf-16-be"),
        ("這份作業討論城市裏的老舊社區，以及居民如何協商。", "cp950"),
        ("The café’s “naïve” menu — it costs €5.", "cp1252"),
    ],
)
def test_text_comes_in_any_usual_encoding(text, encoding):
    assert read(text.encode(encoding)).text == text.removeprefix("\ufeff")


def test_utf8_reads_unchanged_whatever_it_holds():
    rng = random.Random(1)
    for _ in range(200):
        text = "字" + "".join(
            rng.choices(CITY + SALT + "\n\t\0\x01\x0c\x1a\x7f\u200b\ufeff\u2028𠀀" * 9, k=rng.randint(9, 99))
        )
        assert read(text.encode()).text == read_text(text).text == text


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "file is empty"),
        (lambda: " \n。\n".encode(), "no text"),
        (lambda: word_file(paragraph()), "no text"),
        (lambda: word_file(paragraph(run("全部隐藏", "<w:vanish/>"))), "hidden, white or tiny"),
        (lambda: make_docx(CITY)[:2000], "damaged"),
        (lambda: word_file("<w:p>"), "damaged"),
        (lambda: make_pdf(CITY)[:600], "damaged"),
        (lambda: make_rtf(CITY)[:-40], "damaged"),
        (lambda: make_doc([(CITY, b"")])[:2000], "damaged"),
        (lambda: make_pdf(CITY, encrypt="secret"), "password-protected"),
        (lambda: make_ole({"EncryptedPackage": b"x"}), "password-protected"),
        (lambda: make_doc([(CITY, b"")], flags=0x100), "password-protected"),
        (lambda: odt_file("", manifest="<encryption-data/>"), "password-protected"),
        (lambda: make_doc([(CITY, b"")], version=101), r"\(Word 6/95\)"),
        (lambda: make_ole({"Workbook": b"x"}), r"\(Excel\)"),
        (lambda: make_zip({"[Content_Types].xml": "", "ppt/presentation.xml": ""}), r"\(PowerPoint\)"),
        (lambda: b"Rar!\x1a\x07\x00", r"\(RAR\)"),
        (lambda: b"\0" * 500, "no text"),
        (lambda: random.Random(2).randbytes(3000), "neither a document nor text"),
        (lambda: make_zip({"a.txt": CITY}), "This is a zip"),
    ],
)
def test_each_cause_has_its_own_message(make, cause):
    with pytest.raises(UserError, match=cause):
        read(make())


@pytest.mark.parametrize("kind", SAVERS)
def test_the_limit_on_length_holds_in_every_format(kind, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 300)
    assert checked_text(read(SAVERS[kind](CITY * 2 + "\n")))
    with pytest.raises(UserError, match="longer than 300 characters"):
        read(SAVERS[kind](CITY * 4 + "\n"))


def test_markup_that_unpacks_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MARKUP_BYTES", 10_000)
    with pytest.raises(UserError, match="too large once unpacked"):
        read(word_file(paragraph() * 1000))


@pytest.mark.parametrize("kind", ["doc", "rtf", "odt", "html"])
def test_damage_anywhere_gives_a_reading_or_a_message(kind):
    rng, whole = random.Random(3), SAVERS[kind](THESIS)
    for _ in range(40):
        data = bytearray(whole)
        for _ in range(5):
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            reading = read(bytes(data))
        except UserError:
            continue
        assert reading.text.encode()
        assert reading.sections[-1].end == len(reading.text)
