"""Results written by hand, so that a test knows every offset."""

import pypdfium2

from checker.models import Assignment, Check, Report
from checker.reports.result import Origin, Passage, Result, Setup
from checker.reports.totals import KINDS, totals
from files.readers.reading import Reading, Section

SETUP = Setup("test-model", "standard", ("body",), (("Papers", 3),))


def origin(number, kind="corpus", **fields):
    names = {"name": f"file-{number}.txt", "title": f"Title {number}", "author": f"Writer {number}"}
    return Origin(kind, number, **names | {"library_name": "Papers"} | fields)


def passage(text, words, source, excerpt=None, kind="verbatim", others=(), at=0, best=True):
    start, excerpt = text.index(words), words if excerpt is None else excerpt
    distances = (0.9123, 0.4188, 6.54) if best else (None, None, None)
    return Passage(
        start, start + len(words), source.key, at, at + len(excerpt), excerpt, kind, 0.97, *distances, tuple(others)
    )


def result(
    text, matches=(), origins=(), *, name="essay.txt", setup=SETUP, stock=(), template=(), checked=None, **reading
):
    reading = {"format": "txt", "sections": (Section("body", "", 0, len(text), True),)} | reading
    checked = checked or [(section.start, section.end) for section in reading["sections"] if section.checked]
    origins = {each.key: each for each in origins}
    return Result(
        name, Reading(text, **reading), tuple(checked), template, tuple(matches), tuple(stock), origins, setup
    )


def stored(owner, result, **fields):
    """A finished check with this result."""
    figures = totals(result)
    fields = {"name": result.name, "sha256": "ab" * 32, "sections": ["body"], "author": owner} | fields
    check = Check.objects.create(
        owner=owner, state="done", characters=figures.characters, ratio=figures.ratio, **fields
    )
    Check.objects.filter(pk=check.pk).update(finished=check.created)
    Report.objects.create(subject=check, data=result.as_json())
    return Check.objects.get(pk=check.pk)


def spread(text, count, sources=40):
    """A result with so many matches at even steps, of every kind in turn, that cover two fifths of the text."""
    origins, step = [origin(number) for number in range(1, sources + 1)], len(text) // count
    matches = []
    for at in range(count):
        start, end, kind = at * step, at * step + step * 2 // 5, KINDS[at % 4]
        excerpt = text[start:end] if kind == "verbatim" else text[start:end].replace("的", "之").replace("是", "为")
        matches.append(
            Passage(start, end, origins[at % sources].key, 0, len(excerpt), excerpt, kind, 0.9, 0.9, 0.4, 6.5)
        )
    edges = [len(text) * at // 8 for at in range(9)]
    sections = tuple(Section("body", f"第 {at + 1} 章", edges[at], edges[at + 1], True) for at in range(8))
    return result(text, matches, origins[:count], sections=sections)


def official(reviewer, author, result, **fields):
    assignment = Assignment.objects.get_or_create(reviewer=reviewer, title="Final papers")[0]
    return stored(author, result, assignment=assignment, **fields)


def pdf_pages(content):
    """The text of each page, without its line breaks."""
    document = pypdfium2.PdfDocument(content)
    pages = ["".join(page.get_textpage().get_text_range().splitlines()) for page in document]
    document.close()
    return pages


def pdf_text(content):
    return "".join(pdf_pages(content))
