import io
import random
import zipfile

import docx
import pytest
from django.urls import reverse
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.shared import Pt
from lxml import etree

from checker.reports.annotate import annotate, fingerprint
from checker.reports.edition import Edition
from checker.reports.word import annotated
from files import store
from files.errors import UserError
from files.readers.docx_styles import W
from files.readers.formats import read
from tests.documents import make_docx, make_zip
from tests.reports.results import origin, passage, result, stored

pytestmark = pytest.mark.once
SOURCE = origin(1)
NAMESPACE = f'xmlns:w="{W.strip("{}")}"'


def saved(document):
    document.save(output := io.BytesIO())
    return output.getvalue()


def parts(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def found(data, *passages):
    text = read(data).text
    return result(text, [passage(text, words, SOURCE, "来源的\0原话") for words in passages], [SOURCE], format="docx")


def highlighted(xml):
    runs = etree.fromstring(xml).iter(W + "r")
    return "".join(
        text.text for run in runs if run.find(f"{W}rPr/{W}highlight") is not None for text in run.findall(W + "t")
    )


def test_matches_are_highlighted_and_commented_in_the_authors_own_layout(owner, client_of):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "页眉"
    paragraph = document.add_paragraph("自己的话，抄来的前半", "Quote")
    run = paragraph.add_run("和后半\t制表符之后")
    run.bold, run.underline, run.font.size = True, True, Pt(18)
    document.add_comment(run, "导师的批注", "导师")
    document.add_table(1, 2).cell(0, 1).text = "表格里抄来的"
    data = saved(document)
    check = stored(owner, found(data, "抄来的前半和后", "里抄来"), file=store.save(data), name="论文.docx")

    marked = client_of(owner).get(reverse("report_word", args=[check.pk])).content
    opened = docx.Document(io.BytesIO(marked))
    yellow = WD_COLOR_INDEX.YELLOW
    assert [(each.text, each.bold, each.font.highlight_color) for each in opened.paragraphs[0].runs if each.text] == [
        ("自己的话，", None, None),
        ("抄来的前半", None, yellow),
        ("和后", True, yellow),
        ("半\t制表符之后", True, None),
    ]
    supervisor, overview, first, second = (comment.text for comment in opened.comments)
    assert supervisor == "导师的批注" and "Self-check" in overview and "Match 2" in second
    assert all(words in first for words in ("Match 1 · Verbatim", "Title 1", "Cosine 0.912", "来源的原话"))
    before, after = parts(data), parts(marked)
    assert {name for name in after if after[name] != before[name]} == {"word/document.xml", "word/comments.xml"}
    assert highlighted(after["word/document.xml"]) == "抄来的前半和后里抄来"
    assert read(marked).text == read(data).text
    # Word refuses properties that are out of the schema's order.
    bold = next(each for each in opened.paragraphs[0].runs if each.text == "和后")
    assert [etree.QName(each).localname for each in bold.element.rPr] == ["b", "sz", "highlight", "u"]


def test_notes_and_text_boxes_are_marked_and_no_comment_crosses_into_them():
    document = docx.Document()
    box = "<w:pict><w:txbxContent><w:p><w:r><w:t>文本框里的话</w:t></w:r></w:p></w:txbxContent></w:pict>"
    content = f'<w:t>正文</w:t><w:footnoteReference w:id="2"/>{box}'
    document.add_paragraph()._p.append(parse_xml(f"<w:r {NAMESPACE}>{content}</w:r>"))
    members = parts(saved(document))
    relation = '<Relationship Id="n" Type="http://x/footnotes" Target="footnotes.xml"/></Relationships>'
    members["word/_rels/document.xml.rels"] = members["word/_rels/document.xml.rels"].replace(
        b"</Relationships>", relation.encode()
    )
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>脚注里的话</w:t></w:r></w:p></w:footnote>'
    data = make_zip(members | {"word/footnotes.xml": f"<w:footnotes {NAMESPACE}>{note}</w:footnotes>"})

    marked = parts(annotated(Edition(found(data, "正文", "框里的话\n脚注")), data))
    assert (highlighted(marked["word/document.xml"]), highlighted(marked["word/footnotes.xml"])) == (
        "正文框里的话",
        "脚注",
    )
    body = etree.fromstring(marked["word/document.xml"])
    for name in ("commentRangeStart", "commentRangeEnd", "commentReference"):
        assert sorted(each.get(W + "id") for each in body.iter(W + name)) == ["0", "1", "2"]
        assert body.find(f".//{W}txbxContent//{W}{name}") is None


def test_a_strict_file_stays_strict():
    usual = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    strict = {
        name: part.replace(usual, b"http://purl.oclc.org/ooxml/wordprocessingml/main")
        for name, part in parts(make_docx("抄来的话")).items()
    }
    data = make_zip(strict)
    marked = parts(annotated(Edition(found(data, "抄来")), data))
    assert b"highlight" in marked["word/document.xml"]
    assert usual not in marked["word/document.xml"] + marked["word/comments.xml"]


@pytest.mark.parametrize("seed", range(15))
def test_exactly_the_marked_characters_are_highlighted_however_the_runs_fall(seed):
    rng, document = random.Random(seed), docx.Document()
    for _ in range(4):
        paragraph = document.add_paragraph()
        for _ in range(5):
            paragraph.add_run("字" + "".join(rng.choices("甲乙丙 ab𠀀\t\n", k=rng.randint(0, 12)))).italic = (
                rng.random() < 0.5
            )
    data = saved(document)
    text = read(data).text
    edges = sorted(rng.choices(range(len(text)), k=16))
    marks = [(start, end, "yellow", 1) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
    marked = annotate(data, {"fingerprint": fingerprint(text), "marks": marks, "comments": ["a", "b"], "author": "c"})
    expected = "".join(text[start:end] for start, end, _, _ in marks).replace("\t", "").replace("\n", "")
    assert highlighted(parts(marked)["word/document.xml"]) == expected
    assert read(marked).text == text


def test_another_file_is_refused_rather_than_marked_in_the_wrong_places():
    with pytest.raises(UserError, match="no longer reads"):
        annotated(Edition(found(make_docx("抄来的话"), "抄来")), make_docx("别的话"))


@pytest.mark.parametrize(("format", "cause"), [("pdf", "submitted as a .docx"), ("docx", "stored file is gone")])
def test_without_a_docx_the_report_says_why(owner, client_of, format, cause):
    check = stored(owner, result("文字", format=format))
    assert cause in client_of(owner).get(reverse("report_word", args=[check.pk]), follow=True).text
