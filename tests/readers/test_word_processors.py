"""Each part of a document is read once and in order, and what cannot be seen is flagged and left out."""

import struct

import pytest

from files.errors import UserError
from files.readers.docx import Walk
from files.readers.draft import Draft
from files.readers.formats import read
from files.readers.packages import Package
from tests.readers import binary_word as binary
from tests.readers.texts import CITY, SALT, TEA, flagged, letters, odt_file, paragraph, run, word_file

pytestmark = pytest.mark.once
WHITE = '<w:color w:val="FFFFFF"/>'
WORD_2010 = "http://schemas.microsoft.com/office/word/2010/wordml"


def field(code, result=None):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate + run(result) if result else ''}{end}"


def cell(content, properties=""):
    return f"<w:tbl><w:tr><w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc></w:tr></w:tbl>"


def test_docx_boxes_tables_notes_controls_changes_and_fields():
    box = f"<w:pict><w:txbxContent>{paragraph(run('框'))}</w:txbxContent></w:pict>"
    choices = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    both = f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>"
    body = (
        paragraph(run("一"), both, run("二"), '<w:r><w:footnoteReference w:id="2"/></w:r>')
        + cell(paragraph(run("外")) + cell(paragraph(run("内"))))
        + f"<w:sdt><w:sdtContent>{paragraph(run('控件'))}</w:sdtContent></w:sdt>"
        + paragraph(f"<w:ins>{run('增')}</w:ins><w:del>{run('删')}</w:del>", properties="<w:rPr><w:del/></w:rPr>")
        + paragraph(field("PAGEREF x", "结果"), field(r"EQ \* jc2 \o\ad(\s\up 9(pīn),拼)"))
    )
    notes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(run(text))}</w:footnote>' for n, text in ((1, "无主"), (2, "注"))
    )
    reading = read(word_file(body, footnotes=notes))
    assert reading.text == "一二\n框\n外\n内\n控件\n增结果拼\n注\n"
    assert [(s.kind, s.start) for s in reading.sections] == [("body", 0), ("notes", 17)]
    assert reading.citations == ((1, 2),)


def test_docx_concealment_is_found_through_styles_and_shading():
    styles = (
        '<w:style w:styleId="a"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
    )
    body = (
        paragraph(
            run("甲"), run("藏一", '<w:rStyle w:val="b"/>'), run("乙", '<w:rStyle w:val="b"/><w:vanish w:val="0"/>')
        )
        + paragraph(run("丙丙"), run("小", '<w:sz w:val="2"/>'), run("one"), run("x", WHITE), run("two"))
        + cell(paragraph(run("表头", WHITE)), '<w:shd w:fill="203060"/>')
        + paragraph(run("黑底黑字", '<w:color w:val="000000"/><w:highlight w:val="black"/>'))
    )
    reading = read(word_file(body, styles=styles))
    assert reading.text == "甲乙\n丙丙one two\n表头\n"
    found = [(flag.kind, flag.characters, flag.start) for flag in reading.flags]
    assert found == [("hidden-text", 2, 1), ("tiny-text", 1, 5), ("white-text", 1, 8), ("white-text", 4, 16)]


def shape(content, width, height):
    return f'<w:r><w:pict><shape style="width:{width}pt;height:{height}pt">{content}</shape></w:pict></w:r>'


def boxed(text, width, height):
    return paragraph(shape(f"<w:txbxContent>{paragraph(run(text))}</w:txbxContent>", width, height))


@pytest.mark.parametrize(
    ("padding", "kind"),
    [
        (boxed(TEA * 6, 20, 20), "hidden-text"),
        (paragraph(run(TEA * 6, f"<textFill xmlns={WORD_2010!r}><noFill/></textFill>")), "hidden-text"),
        (paragraph(run(TEA * 6), properties='<w:spacing w:line="14" w:lineRule="exact"/>'), "tiny-text"),
        (paragraph(run(TEA * 6, WHITE + '<w:highlight w:val="lightGray"/>')), "white-text"),
    ],
    ids=["overflowing box", "no fill", "crushed lines", "white on an unknown ground"],
)
def test_docx_padding_that_cannot_be_seen_is_left_out(padding, kind):
    reading = read(word_file(boxed(CITY * 2, 400, 120) + padding))
    assert (reading.text, flagged(reading)) == (CITY * 2 + "\n", [(kind, 6 * len(letters(TEA)))])


@pytest.mark.parametrize(("shown", "text"), [("<w:displayBackgroundShape/>", "甲白\n"), ("", "甲\n")])
def test_a_page_colour_counts_only_where_word_shows_it(shown, text):
    body = paragraph(run("甲"), run("白", WHITE))
    assert read(word_file(body, before='<w:background w:color="203060"/>', settings=shown)).text == text


def test_text_that_a_field_shows_from_its_code_is_read():
    fields = field("eq 老旧小区"), '<w:fldSimple w:instr="EQ \\o(加装)"/>', field("MACROBUTTON None 电梯")
    assert (
        read(word_file(paragraph(*fields, field("MACROBUTTON MTEditEquationSection2 Eq")))).text == "老旧小区加装电梯\n"
    )


PHOTOGRAPHED = {
    "docx": lambda text, w, h: word_file(paragraph(run(text)) + paragraph(shape("<imagedata/>", w, h))),
    "doc": lambda text, w, h: binary.make_doc(
        [(text, b""), ("\x01", binary.PICTURE), ("\r", b"")],
        pictures=struct.pack("<4xH22x4H", 0x44, 40 * w, 40 * h, 500, 500),
    ),
    "rtf": lambda text, w, h: (
        f"{{\\rtf1 {text}{{\\*\\shppict{{\\pict\\picscalex50\\picwgoal{40 * w}\\pichgoal{20 * h} ff}}}}}}".encode()
    ),
    "odt": lambda text, w, h: odt_file(
        f'<text:p>{text}<draw:frame svg:width="{w / 72}in" svg:height="{h}pt"><draw:image/></draw:frame></text:p>'
    ),
}


@pytest.mark.parametrize("make", PHOTOGRAPHED.values(), ids=PHOTOGRAPHED)
def test_a_photographed_page_is_refused_or_flagged_and_a_figure_is_not(make):
    with pytest.raises(UserError, match="is a scan"):
        read(make("My essay", 415, 553))
    assert flagged(read(make(SALT, 415, 553))) == [("picture-page", 0)]
    assert flagged(read(make("My essay", 415, 300))) == []


def test_docx_text_can_be_traced_to_its_elements():
    data = word_file(paragraph(run("one"), run("x", WHITE), run("two")) + paragraph(run("三")))
    walk = Walk(Package(data), Draft())
    walk.document()
    assert [(offset, element.text) for offset, element in walk.placed] == [(0, "one"), (4, "two"), (8, "三")]


def test_doc():
    runs = [
        ("甲𠀀\x13 PAGE \x14乙\x15\x02", b""),
        ("删", binary.DELETED),
        ("藏", binary.HIDDEN),
        ("丙丙", binary.WHITE + binary.SHADED),
        ("白白", binary.WHITE),
        ("丁丁", b""),
        ("小", binary.TINY),
        ("\r格\x07", b""),
    ]
    reading = read(binary.make_doc(runs, footnotes="\x02注\r"))
    assert reading.text == "甲𠀀乙丙丙丁丁\n格\n注\n"
    assert flagged(reading) == [("hidden-text", 1), ("white-text", 2), ("tiny-text", 1)]
    assert (reading.sections[-1].kind, reading.citations) == ("notes", ((2, 3),))


def test_rtf():
    reading = read(
        rb"{\rtf1\ansi{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 Song;}}{\colortbl;\red255\green255\blue255;}"
        rb"{\header head\par}{\*\unknown \bin1 }}caf\'e9 {\f1\'d6\'d0}\u25991?\u-10176?\u-9216?{\footnote note}"
        rb"{\v hidden} a{\cf1 white} b {\fs2 tiny}{\deleted gone}{\shp{\*\shpinst{\shptxt box}}{\shprslt box}}"
        rb"{\field{\*\fldinst HYPERLINK x}{\fldrslt link}}\par end}"
    )
    assert reading.text == "café 中文𠀀 a b link\nbox\nend\nnote\n"
    assert flagged(reading) == [("hidden-text", 6), ("white-text", 5), ("tiny-text", 4)]


def test_odt():
    styles = '<style:style style:name="w"><style:text-properties fo:color="#ffffff"/></style:style>'
    body = (
        "<text:tracked-changes><text:p>删</text:p></text:tracked-changes>"
        "<text:p>一<draw:frame><text:p>框</text:p></draw:frame><office:annotation><text:p>批</text:p></office:annotation>"
        '<text:span text:style-name="w">白</text:span>二<text:note><text:note-citation>1</text:note-citation>'
        "<text:note-body><text:p>注</text:p></text:note-body></text:note></text:p>"
    )
    reading = read(odt_file(body, styles))
    assert (reading.text, flagged(reading)) == ("一二\n框\n注\n", [("white-text", 1)])


def test_a_web_page_saved_as_doc():
    page = "<html><style>p{}</style><p>one\n two</p><p style=3D'display:none'>three</p></html>"
    part = f"--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n{page}\n--b--"
    reading = read(f'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n{part}'.encode())
    assert (reading.text, flagged(reading)) == ("one two\n", [("hidden-text", 5)])
