"""A small thesis, part by part, and builders of the files that only the readers' tests need."""

import io
from xml.sax.saxutils import escape

from tests.documents import make_zip

CITY = (
    "老旧小区加装电梯的难处往往不在技术，而在不同楼层住户之间的利益分配。低层住户担心采光、噪声和房价，"
    "高层住户则盼着早日上下方便。社区如果能先把分摊费用和补偿办法讲清楚，再请居民逐条商量，签字的速度通常会快得多。"
)
TEA = (
    "春茶采摘前的一个月，茶园要完成浅耕和追肥。气温回升太快时，嫩芽容易遭受倒春寒，因此不少茶农在行间铺草保温，"
    "并在霜夜开动风扇，把上方较暖的空气送到树冠附近。这些办法花费不多，却能明显减少头茬茶叶的损失。"
)
SALT = (
    "Salt marshes store carbon in their waterlogged soils, where the lack of oxygen slows decay. When a marsh is "
    "drained for farming, that carbon returns to the air within decades, and the coast loses a barrier against storms."
)
COVER = "硕士学位论文\n社区协商与基层治理\n学号：2024001\n专业：公共管理\n指导教师：某教授\n2026年5月"
DECLARATION = (
    "原创性声明\n本人郑重声明：所呈交的学位论文是本人在导师指导下独立完成的。除文中已经注明引用的内容外，"
    "不包含他人已经发表的成果。\n作者签名：　　日期："
)
ABSTRACT = "摘　要\n本文考察社区协商的过程，并讨论它在何种条件下能够促成集体行动。\n关键词：社区；协商"
CONTENTS = "目　录\n摘要......I\n第一章 绪论......1\n第二章 案例......5\n参考文献......9\n致谢......10"
REFERENCES = (
    "参考文献\n[1] 王某. 城市社区协商治理的制度基础与实践路径研究[J]. 社会研究, 2019, 34(2): 15-28.\n"
    "[2] 李某：《基层治理，从何处着手》，北京：某某出版社，2008年，第31页。\n"
    "[3] Doe, J., & Roe, R. (2015). How neighbours come to agree on the use of shared space. Urban Notes, 12(3), 1-19."
)
THANKS = "致　谢\n三年转眼就过去了。感谢导师在选题和写作中给予的悉心指导，也感谢家人一直以来的陪伴。"
PARTS = [
    ("cover", COVER),
    ("declaration", DECLARATION),
    ("abstract", ABSTRACT),
    ("contents", CONTENTS),
    ("body", f"第一章 绪论\n{CITY}"),
    ("body", f"第二章 案例\n{TEA}\n{SALT}"),
    ("references", REFERENCES),
    ("acknowledgements", THANKS),
    ("appendix", "附录A 访谈提纲\n请谈谈您第一次参加议事会的经过。"),
]
THESIS = "\n".join(text for _, text in PARTS) + "\n"

_WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def letters(text):
    return "".join(filter(str.isalnum, text))


def checked_text(reading):
    return "".join(reading.text[section.start : section.end] for section in reading.sections if section.checked)


def flagged(reading):
    return [(flag.kind, flag.characters) for flag in reading.flags]


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def word_file(body, before="", **parts):
    """A .docx from the XML of its body, and of parts such as `styles` and `footnotes`."""
    relations = "".join(f'<Relationship Id="{name}" Type="x/{name}" Target="{name}.xml"/>' for name in parts)
    members = {
        "word/document.xml": f"<w:document {_WORD}>{before}<w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": f"<Relationships>{relations}</Relationships>",
    }
    return make_zip(
        members | {f"word/{name}.xml": f"<w:{name} {_WORD}>{xml}</w:{name}>" for name, xml in parts.items()}
    )


def drawn_pdf(*pages):
    """A PDF with one page for each function, which draws on a reportlab canvas."""
    from reportlab.pdfbase import pdfmetrics
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.pdfgen.canvas import Canvas

    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(output := io.BytesIO())
    for draw in pages:
        canvas.setFont("STSong-Light", 12)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def write_lines(canvas, text, x=72, y=740, width=35):
    for row, start in enumerate(range(0, len(text), width)):
        canvas.drawString(x, y - 20 * row, text[start : start + width])


def make_rtf(text):
    """As Chinese Word writes it: GBK bytes, escaped."""
    escaped = "".join(c if c.isascii() else "".join(f"\\'{byte:02x}" for byte in c.encode("gbk")) for c in text)
    return ("{\\rtf1\\ansi\\ansicpg936 " + escaped.replace("\n", "\\par\n") + "}").encode()


def odt_file(body, styles="", manifest=""):
    names = {"office": "office", "text": "text", "style": "style", "fo": "xsl-fo-compatible", "draw": "drawing"}
    names["svg"] = "svg-compatible"
    spaces = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for short, name in names.items()
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return make_zip({"content.xml": content, "META-INF/manifest.xml": manifest})


def make_odt(text):
    return odt_file("".join(f"<text:p>{escape(line)}</text:p>" for line in text.splitlines()))
