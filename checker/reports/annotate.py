"""Highlights and comments in a .docx, leaving all else as it is. It parses a user's file, so it runs in the sandbox."""

import copy
import hashlib
import io
import posixpath
import shutil
import zipfile
from bisect import bisect_right
from collections import defaultdict
from typing import Any

from lxml import etree

from checker.reports.xmltext import xml_safe
from files.errors import UserError, gettext_noop
from files.readers.docx import Walk
from files.readers.docx_styles import W
from files.readers.draft import Draft
from files.readers.formats import embed
from files.readers.packages import Element, Package

READS_DIFFERENTLY = gettext_noop("This file no longer reads as it did when it was checked. Check it again.")

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_COMMENTS_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments"
# Word insists on the schema's order of a run's properties. These follow the highlight.
_AFTER_HIGHLIGHT = {
    W + name
    for name in ("u", "effect", "bdr", "shd", "fitText", "vertAlign", "rtl", "cs", "em", "lang", "eastAsianLayout")
} | {W + "specVanish", W + "oMath", W + "rPrChange"}

# Start, end, Word's name for the colour, and the index of the comment.
Mark = tuple[int, int, str, int]


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def annotate(data: bytes, notes: dict[str, Any]) -> bytes:
    """`notes` holds the `fingerprint` of the checked text, its `marks` in order, and the `comments` with their
    `author`. The first comment is about the whole document.
    """
    package, draft = Package(data), Draft()
    walk = Walk(package, draft, embed)
    walk.document()
    if fingerprint(draft.text) != notes["fingerprint"]:
        raise UserError(READS_DIFFERENTLY)
    placed = [(offset, text) for offset, text in walk.placed if text.tag == W + "t" and text.getparent().tag == W + "r"]
    commented = _highlight(placed, notes["marks"])
    if placed:
        commented[0] = [placed[0][1].getparent()]
    main = walk.main_part or "word/document.xml"
    related = {kind: part for kind, part in walk.relations.values() if part in package}
    parts = {main: walk.root}
    for root in {text.getroottree().getroot() for _, text in placed} - {walk.root}:
        parts[related[etree.QName(root).localname]] = root
    comments = _comments_part(package, main, related.get("comments"), parts)
    first = max((int(each.get(W + "id", 0)) for each in comments), default=-1) + 1
    for number, (index, runs) in enumerate(sorted(commented.items()), first):
        _anchor(runs, str(number))
        _comment(comments, str(number), notes["author"], notes["comments"][index])
    return _repacked(data, {name: package.serialise(root) for name, root in parts.items()})


def _highlight(placed: list[tuple[int, Element]], marks: list[Mark]) -> dict[int, list[Element]]:
    """Gives each comment's runs, in order. Going backwards, a run is only ever split near its end."""
    ends = [end for _, end, _, _ in marks]
    commented: dict[int, list[Element]] = defaultdict(list)
    for offset, text in reversed(placed):
        stop = offset + len(text.text or "")
        for start, end, colour, comment in reversed(marks[bisect_right(ends, offset) : bisect_right(ends, stop) + 1]):
            if start < stop:
                run = _own_run(text, max(start - offset, 0), min(end, stop) - offset)
                _set_highlight(run, colour)
                commented[comment].append(run)
    return {comment: runs[::-1] for comment, runs in commented.items()}


def _own_run(text: Element, start: int, end: int) -> Element:
    """The run that holds this part of the text and nothing else. `text` keeps what comes before the part."""
    run, words = text.getparent(), text.text or ""
    assert run is not None
    following = [*([_text(words[end:])] if words[end:] else []), *text.itersiblings()]
    if following:
        _run_after(run, following)
    text.set(_SPACE, "preserve")
    if start:
        text.text = words[:start]
        return _run_after(run, [_text(words[start:end])])
    text.text = words[:end]
    previous = text.getprevious()
    return run if previous is None or previous.tag == W + "rPr" else _run_after(run, [text])


def _text(words: str) -> Element:
    text = etree.Element(W + "t", {_SPACE: "preserve"})
    text.text = words
    return text


def _run_after(run: Element, content: list[Element]) -> Element:
    twin = run.makeelement(run.tag, dict(run.attrib))
    run.addnext(twin)
    twin.extend([*map(copy.deepcopy, run.findall(W + "rPr")), *content])
    return twin


def _set_highlight(run: Element, colour: str) -> None:
    if (properties := run.find(W + "rPr")) is None:
        run.insert(0, properties := run.makeelement(W + "rPr"))
    for old in properties.findall(W + "highlight"):
        properties.remove(old)
    later = (at for at, each in enumerate(properties) if each.tag in _AFTER_HIGHLIGHT or W not in str(each.tag))
    properties.insert(next(later, len(properties)), run.makeelement(W + "highlight", {W + "val": colour}))


def _anchor(runs: list[Element], number: str) -> None:
    """A comment stays within one part, and cannot stand inside a text box: it goes on the run that holds the box."""
    root = runs[0].getroottree().getroot()
    free = [run for run in runs if run.getroottree().getroot() is root and not _holders(run)]
    free = free or [_holders(runs[0])[-1]]
    first = free[0]
    note = next(first.iterancestors(W + "footnote", W + "endnote"), None)
    last = next(run for run in reversed(free) if note is None or note in run.iterancestors())
    first.addprevious(first.makeelement(W + "commentRangeStart", {W + "id": number}))
    last.addnext(reference := last.makeelement(W + "r"))
    etree.SubElement(reference, W + "commentReference", {W + "id": number})
    last.addnext(last.makeelement(W + "commentRangeEnd", {W + "id": number}))


def _holders(run: Element) -> list[Element]:
    return list(run.iterancestors(W + "r"))


def _comment(comments: Element, number: str, author: str, words: str) -> None:
    comment = etree.SubElement(comments, W + "comment", {W + "id": number, W + "author": author})
    for line in filter(None, xml_safe(words).split("\n")):
        etree.SubElement(etree.SubElement(comment, W + "p"), W + "r").append(_text(line))


def _comments_part(package: Package, main: str, existing: str | None, parts: dict[str, Element]) -> Element:
    """The document's comments, made and declared if it has none. What must be written is added to `parts`."""
    if existing:
        return parts.setdefault(existing, package.xml(existing))
    folder, name = posixpath.split(main)
    part, listing = posixpath.join(folder, "comments.xml"), posixpath.join(folder, "_rels", name + ".rels")
    empty = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
    relations = parts[listing] = package.xml(listing) if listing in package else etree.fromstring(empty)
    types = parts["[Content_Types].xml"] = package.xml("[Content_Types].xml")
    stale = [each for each in relations if each.get("Type") == _COMMENTS_RELATION]
    for each in [*stale, *(each for each in types if each.get("PartName", "").lower() == f"/{part}".lower())]:
        (relations if each in stale else types).remove(each)
    _declare(relations, "Relationship", Id="rIdSimilarity", Type=_COMMENTS_RELATION, Target="comments.xml")
    _declare(types, "Override", PartName=f"/{part}", ContentType=_COMMENTS_TYPE)
    return parts.setdefault(part, etree.Element(W + "comments", nsmap={"w": W.strip("{}")}))


def _declare(parent: Element, name: str, **attributes: str) -> None:
    etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)


def _repacked(data: bytes, parts: dict[str, bytes]) -> bytes:
    waiting = {name.lower(): (name, content) for name, content in parts.items()}
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name, entry in {each.filename.replace("\\", "/"): each for each in old.infolist()}.items():
            if changed := waiting.pop(name.lower(), None):
                new.writestr(name, changed[1])
            else:
                with old.open(entry) as source, new.open(name, "w") as target:
                    shutil.copyfileobj(source, target)
        for name, content in waiting.values():
            new.writestr(name, content)
    return output.getvalue()
