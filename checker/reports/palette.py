"""The colours of the downloads, as `RRGGBB`. The page's are the same, in static/css/reports.css."""

from dataclasses import dataclass

INK, MUTED, FAINT, LINE, PAPER, WHITE, ACCENT = "1b2530", "5b6672", "7d8792", "dde1e6", "f5f6f8", "ffffff", "1d4f73"
DIFFERENT = "ffe58a"
LEVELS = {"pass": ("1c6b43", "e4f4ea"), "over": ("855300", "fdf1d8"), "high": ("a8281e", "fce9e6")}


@dataclass(frozen=True)
class Look:
    """`rule` is the underline, by which kinds differ on a black-and-white print too."""

    strong: str = MUTED
    tint: str = ""
    rule: str = ""
    ink: str = INK


LOOKS = {
    "": Look(),
    "verbatim": Look("c4362b", "fde3e0", "solid"),
    "edited": Look("b86400", "feecce", "double"),
    "paraphrase": Look("6d4bc4", "ece5fc", "dashed"),
    "translation": Look("0b7c86", "d8f2f2", "wavy"),
    "dismissed": Look(FAINT, "", "dotted"),
    "stock": Look(FAINT, "eceff2", "dotted"),
    "template": Look(FAINT, "f1f2f4", ink=FAINT),
    "unchecked": Look(FAINT, ink=FAINT),
    "different": Look(tint=DIFFERENT),
}
