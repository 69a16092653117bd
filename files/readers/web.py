"""Web pages. Online systems export them as ".doc", and a .docx may include one whole."""

import email
import email.policy
import re
from dataclasses import replace
from typing import cast

from lxml import etree

from files.readers import plain, refusals
from files.readers.draft import PLAIN, WHITE, Colour, Draft, Look, parse_colour
from files.readers.packages import Element

_SKIPPED = frozenset({"head", "script", "style", "template", "rt", "rp", "del", "xml"})
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "br", "li", "dt", "dd", "td", "th", "tr", "pre", "blockquote", "section", "caption", *_LEVELS}
_DECLARATION = re.compile(r"([\w-]+)\s*:\s*([^;!]+)")
_SIZE = re.compile(r"(\d*\.?\d+)(p[tx])?$")
_SPACES = re.compile(r"[ \t\r\n]+")


def read(data: bytes, draft: Draft) -> None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    if (root := etree.fromstring(plain.decode(data).encode(), parser)) is not None:
        _element(root, draft, PLAIN)
    draft.end_paragraph()


def read_archived(data: bytes, draft: Draft) -> None:
    """A page saved as one file (MHTML)."""
    message = email.message_from_bytes(data, policy=email.policy.default)
    if (page := next((part for part in message.walk() if part.get_content_type() == "text/html"), None)) is None:
        raise refusals.damaged()
    read(cast(bytes, page.get_payload(decode=True)), draft)


def _element(element: Element, draft: Draft, look: Look) -> None:
    look = _styled(element, look)
    if element.tag in _BLOCKS:
        draft.end_paragraph()
    _text(element.text, draft, look)
    for child in element:
        if child.tag not in _SKIPPED:
            _element(child, draft, look)
        _text(child.tail, draft, look)
    if element.tag in _BLOCKS:
        draft.end_paragraph(_LEVELS.get(element.tag), quoted=element.tag == "blockquote")


def _text(text: str | None, draft: Draft, look: Look) -> None:
    text = _SPACES.sub(" ", text or "")
    draft.add(text.lstrip(" ") if draft.at_paragraph_start else text, look)


def _styled(element: Element, look: Look) -> Look:
    """Only the element's own attributes count: style sheets are not applied."""
    css = {name: value.strip() for name, value in _DECLARATION.findall(element.get("style", "").lower())}
    if css.get("display") == "none" or css.get("visibility") == "hidden" or element.get("hidden") is not None:
        look = replace(look, hidden=True)
    if colour := css.get("color") or element.get("color"):
        look = replace(look, colour=_colour(colour))
    if background := css.get("background-color") or css.get("background") or element.get("bgcolor"):
        look = look if background in ("none", "transparent") else replace(look, background=_colour(background))
    if size := _SIZE.match(css.get("font-size", "")):
        look = replace(look, points=float(size[1]))
    return replace(look, superscript=True) if element.tag == "sup" else look


def _colour(value: str) -> Colour | None:
    return WHITE if value.lower().replace(" ", "") in ("white", "#fff", "rgb(255,255,255)") else parse_colour(value)
