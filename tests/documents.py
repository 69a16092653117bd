"""Builds documents for tests. Each builder takes text with one paragraph to a line, and returns the file's bytes."""

import io
import zipfile
from xml.sax.saxutils import escape


def _paragraphs(text):
    return text.splitlines() if isinstance(text, str) else list(text)


def make_docx(text, headings=()):
    """A .docx as python-docx saves it. Paragraphs that are in `headings` get the style Heading 1."""
    import docx

    document = docx.Document()
    for paragraph in _paragraphs(text):
        document.add_paragraph(paragraph, style="Heading 1" if paragraph in headings else None)
    document.save(output := io.BytesIO())
    return output.getvalue()


def make_pdf(text, running_head="", encrypt=None):
    """An A4 PDF with wrapped lines, first-line indents and page numbers."""
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.pdfbase import pdfmetrics
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    chinese = ParagraphStyle("zh", fontName="STSong-Light", fontSize=12, leading=20, firstLineIndent=24, wordWrap="CJK")
    english = ParagraphStyle("en", fontName="Times-Roman", fontSize=12, leading=20, firstLineIndent=24)

    def furnish(canvas, _):
        canvas.setFont("STSong-Light", 9)
        canvas.drawCentredString(297, 800, running_head)
        canvas.drawCentredString(297, 40, f"- {canvas.getPageNumber()} -")

    story = [Paragraph(escape(p), english if p.isascii() else chinese) for p in _paragraphs(text)]
    SimpleDocTemplate(output := io.BytesIO(), encrypt=encrypt).build(story, onFirstPage=furnish, onLaterPages=furnish)
    return output.getvalue()


def make_zip(members, name_encoding=None):
    """A zip of `{name: bytes or text}`. `name_encoding` leaves names unflagged, like Windows (gbk) or macOS (utf-8)."""

    class Entry(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(name_encoding), self.flag_bits

    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr((Entry if name_encoding else zipfile.ZipInfo)(name), content, zipfile.ZIP_DEFLATED)
    return output.getvalue()
