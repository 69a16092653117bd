"""Results written by hand, so that a test knows every offset."""

from checker.models import Check, Report
from checker.reports.result import Origin, Passage, Result, Setup
from checker.reports.totals import totals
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
