import random

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from files.errors import UserError
from files.readers.formats import read
from tests.documents import make_pdf
from tests.readers.texts import CITY, SALT, TEA, drawn_pdf, flagged, letters, write_lines

pytestmark = pytest.mark.once


def prose(canvas):
    write_lines(canvas, CITY + TEA)


def scan(canvas):
    canvas.drawImage(ImageReader(Image.effect_noise((40, 60), 50)), 20, 20, 555, 800)


def recognised_scan(canvas):
    scan(canvas)
    text = canvas.beginText(72, 740)
    text.setTextRenderMode(3)
    text.textLines([CITY[:35], CITY[35:70], CITY[70:]])
    canvas.drawText(text)


def garbled(canvas):
    rng = random.Random(5)
    write_lines(
        canvas, "".join(bytes([rng.randrange(0xD8, 0xF7), rng.randrange(0xA1, 0xFE)]).decode("gbk") for _ in TEA * 2)
    )


def test_paragraphs_are_rejoined_across_pages_without_heads_and_numbers():
    paragraphs = [CITY, SALT, TEA + CITY, SALT + " " + SALT] * 12
    assert read(make_pdf(paragraphs, running_head="某某大学学报")).text.splitlines() == paragraphs


def test_lines_that_repeat_in_the_text_itself_stay():
    assert letters(read(drawn_pdf(prose, prose, prose)).text) == letters(CITY + TEA) * 3


def test_columns_and_hyphens():
    def draw(canvas):
        canvas.setFont("Courier", 10)
        for x, lines in (
            (72, ["Salt marshes store their car-", "bon in soils that stay wet in"]),
            (300, ["every season."]),
        ):
            for row, line in enumerate(lines):
                canvas.drawString(x, 700 - 14 * row, line)

    assert read(drawn_pdf(draw)).text == "Salt marshes store their carbon in soils that stay wet in every season.\n"


def test_a_footnote_does_not_split_the_sentence_that_crosses_the_page():
    def first(canvas):
        write_lines(canvas, CITY[:70])
        canvas.setFontSize(7)
        canvas.drawString(492, 724, "1")
        canvas.setFontSize(9)
        canvas.drawString(72, 150, "1 见社区的会议记录。")

    reading = read(drawn_pdf(first, lambda canvas: write_lines(canvas, CITY[70:])))
    assert reading.text == f"{CITY[:70]}1{CITY[70:]}\n1 见社区的会议记录。\n"
    assert (reading.sections[-1].kind, reading.citations) == ("notes", ((70, 71),))


def test_text_that_cannot_be_seen_is_flagged_with_its_page():
    def draw(canvas):
        canvas.rect(60, 690, 300, 30, fill=1)
        canvas.setFillGray(1)
        canvas.drawString(72, 700, "深色底上的白字")
        canvas.drawString(72, 600, "白纸上的白字")
        canvas.setFillGray(0)
        canvas.drawString(900, 500, "页外")
        canvas.setFontSize(1)
        canvas.drawString(72, 400, "极小的字")
        text = canvas.beginText(72, 300)
        text.setFont("STSong-Light", 12)
        text.setTextRenderMode(3)
        text.textLine("不着色")
        canvas.drawText(text)

    reading = read(drawn_pdf(prose, draw))
    assert letters(reading.text) == letters(CITY + TEA) + "深色底上的白字"
    assert sorted(flagged(reading)) == [("hidden-text", 2), ("hidden-text", 3), ("tiny-text", 4), ("white-text", 6)]
    assert {flag.page for flag in reading.flags} == {2}


def test_a_scan_or_garbled_text_is_refused():
    with pytest.raises(UserError, match="is a scan"):
        read(drawn_pdf(scan))
    with pytest.raises(UserError, match="is a scan"):
        read(drawn_pdf(prose, *[scan] * 5))
    with pytest.raises(UserError, match="garbled"):
        read(drawn_pdf(garbled, garbled))


def test_a_part_that_is_scanned_or_garbled_is_flagged():
    reading = read(drawn_pdf(prose, scan, garbled, prose))
    assert [(flag.kind, flag.page) for flag in reading.flags] == [("picture-page", 2), ("garbled-text", 3)]
    assert letters(reading.text) == letters(CITY + TEA) * 2


def test_recognised_text_behind_a_scan_is_read_but_flagged():
    reading = read(drawn_pdf(recognised_scan))
    assert (reading.text, [flag.kind for flag in reading.flags]) == (CITY + "\n", ["picture-page"])


def test_a_picture_over_the_text_is_flagged_and_one_behind_it_is_not():
    def covered(canvas):
        write_lines(canvas, (CITY + TEA) * 2)
        scan(canvas)

    def stationery(canvas):
        scan(canvas)
        write_lines(canvas, (CITY + TEA) * 2)

    assert [(flag.kind, flag.page) for flag in read(drawn_pdf(covered, stationery)).flags] == [("picture-page", 1)]
