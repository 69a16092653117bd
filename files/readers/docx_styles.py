"""Works out how Word shows a run: document defaults, then styles, then direct formatting."""

import re
from dataclasses import dataclass, replace
from typing import Any

from files.readers.draft import TINY_POINTS, WHITE, Colour, Look, indistinct, parse_colour
from files.readers.packages import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VAL = W + "val"

_HEADING_NAME = re.compile(r"(?:heading|标题|標題) ?([1-9])$", re.IGNORECASE)
_QUOTE_NAME = re.compile(r"quot(?:e|ations?)$|^block text$|^(?:明显)?引[用文]$", re.IGNORECASE)
_OUTLINE_LEVELS = {str(stored): stored + 1 for stored in range(9)}
_HIGHLIGHTS = {"white": WHITE, "black": (0, 0, 0), "yellow": (255, 255, 0)}
_VANISH, _COLOR, _SIZE, _SCALE, _ALIGN, _SHADING, _HIGHLIGHT = (
    W + name for name in ("vanish", "color", "sz", "w", "vertAlign", "shd", "highlight")
)
_FILL = "{http://schemas.microsoft.com/office/word/2010/wordml}textFill"
_READ = (_FILL, _VANISH, _COLOR, _SIZE, _SCALE, _ALIGN, _SHADING, _HIGHLIGHT)

Settings = dict[str, Any]


@dataclass(frozen=True)
class Style:
    settings: Settings
    level: int | None = None
    quoted: bool = False
    shaded: bool = False  # somewhere, as a table style's header row may be


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._elements = {} if root is None else {s.get(W + "styleId"): s for s in root.iterchildren(W + "style")}
        defaults = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._defaults = _run_settings(defaults)
        self._normal = next(
            (
                name
                for name, style in self._elements.items()
                if style.get(W + "type") == "paragraph" and style.get(W + "default") in ("1", "true")
            ),
            None,
        )
        self._resolved: dict[str | None, Style] = {None: Style({})}
        self._looks: dict[tuple[Any, ...], Look] = {}

    def paragraph(self, properties: Element | None) -> Style:
        style = self.named(value(properties, "pStyle") or self._normal)
        return _with_paragraph_settings(style, properties)

    def look(self, properties: Element | None, paragraph: Style, background: Colour | None) -> Look:
        settings = {"background": background, **self._defaults, **paragraph.settings}
        if properties is not None:
            settings |= self.named(value(properties, "rStyle")).settings | _run_settings(properties)
        key = tuple(settings.items())
        if key not in self._looks:
            self._looks[key] = _look(settings)
        return self._looks[key]

    def named(self, name: str | None) -> Style:
        if name not in self._resolved:
            self._resolved[name] = Style({})  # ends a loop of styles based on each other
            if (element := self._elements.get(name)) is not None:
                self._resolved[name] = self._resolve(element)
        return self._resolved[name]

    def _resolve(self, element: Element) -> Style:
        base = self.named(value(element, "basedOn"))
        title = value(element, "name") or ""
        heading = _HEADING_NAME.match(title)
        style = Style(
            settings=base.settings | _run_settings(element.find(W + "rPr")),
            level=int(heading[1]) if heading else base.level,
            quoted=base.quoted or bool(_QUOTE_NAME.search(title)),
            shaded=base.shaded or any(not indistinct(shade(s) or WHITE, WHITE) for s in element.iter(_SHADING)),
        )
        return _with_paragraph_settings(style, element.find(W + "pPr"))


def value(parent: Element | None, name: str) -> str | None:
    """The `w:val` of the named child."""
    if parent is not None:
        for child in parent.iterchildren(W + name):
            return child.get(VAL)
    return None


def shade(shading: Element | None) -> Colour | None:
    if shading is None or shading.get(VAL) == "nil":
        return None
    if shading.get(VAL) == "solid":
        return parse_colour(shading.get(W + "color")) or (0, 0, 0)
    return parse_colour(shading.get(W + "fill"))


def _with_paragraph_settings(style: Style, properties: Element | None) -> Style:
    if properties is None:
        return style
    for child in properties.iterchildren(W + "outlineLvl", W + "spacing", _SHADING):
        if child.tag == W + "spacing":
            if line := child.get(W + "line"):
                crushed = child.get(W + "lineRule") == "exact" and _number(line, 240) < 20 * TINY_POINTS
                style = replace(style, settings=style.settings | {"crushed": crushed})
        elif child.tag != _SHADING:
            style = replace(style, level=_OUTLINE_LEVELS.get(child.get(VAL, "")))
        elif colour := shade(child):
            style = replace(style, settings=style.settings | {"background": colour})
    return style


def _run_settings(properties: Element | None) -> Settings:
    settings: Settings = {}
    for child in () if properties is None else properties.iterchildren(*_READ):
        if child.tag == _FILL:
            settings[_FILL] = _is_clear(child)
        elif child.tag != _SHADING:
            settings[child.tag] = child.get(VAL)
        elif colour := shade(child):
            settings["background"] = colour
    return settings


def _is_clear(fill: Element) -> bool:
    """Here, unlike elsewhere in Office, alpha is transparency, in thousandths of a percent."""
    clearness = (_number(text, 0) for alpha in fill.iter("{*}alpha") for text in alpha.values())
    return fill.find("{*}noFill") is not None or max(clearness, default=0) >= 95_000


def _look(settings: Settings) -> Look:
    highlight = settings.get(_HIGHLIGHT, "none")
    size = settings.get(_SIZE) or ""
    points = _number(size[:-2], 10) if size.endswith("pt") else _number(size, 20) / 2
    squeezed = settings.get("crushed") or _number((settings.get(_SCALE) or "").rstrip("%"), 100) < 20
    return Look(
        hidden=settings.get(_FILL) or settings.get(_VANISH, "0") not in ("0", "false", "off"),
        colour=parse_colour(settings.get(_COLOR)),
        background=settings["background"] if highlight == "none" else _HIGHLIGHTS.get(highlight),
        points=0 if squeezed else points,
        superscript=settings.get(_ALIGN) == "superscript",
    )


def _number(text: str | None, default: float) -> float:
    """Word reads a size or scale of zero as not set."""
    try:
        return float(text or "") or default
    except ValueError:
        return default
