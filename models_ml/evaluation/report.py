"""One self-contained page: the scores, the regression cases, ROC curves and score histograms."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import cycle

from models_ml.evaluation.comparison import Result
from models_ml.evaluation.tables import Table, case_table, score_table

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
SIDE = 240
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
table { border-collapse: collapse } th, td { padding: .2rem .7rem; border-bottom: 1px solid #ddd; text-align: left }
figure { display: inline-block; vertical-align: top; margin: 0 1rem 1rem 0; width: 310px; overflow-wrap: anywhere }
svg text { font-size: 11px; text-anchor: middle } .bad { color: #b00020 }
"""


def html_report(title: str, results: Sequence[Result]) -> str:
    faults = [f"{result.matcher}: {fault}" for result in results for fault in result.regressions]
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}</style>',
        f"<h1>{escape(title)}</h1>",
        *(f'<p class="bad">Regression in {escape(fault)}</p>' for fault in faults),
        _table(score_table(results)),
    ]
    if results[0].roc:
        parts += ["<h2>ROC curves</h2>", _roc(results), "<h2>Scores</h2>", *map(_histogram, results)]
    return "\n".join([*parts, "<h2>Regression cases</h2>", _table(case_table(results)), "</html>"])


def _table(table: Table) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{row(table[0], 'th')}{''.join(row(cells, 'td') for cells in table[1:])}</table>"


def _roc(results: Sequence[Result]) -> str:
    coloured = list(zip(results, cycle(COLOURS)))
    lines = [_line([(0, 0), (1, 1)], "#ccc"), *(_line(result.roc, colour) for result, colour in coloured)]
    legend = "<br>".join(_key(result.matcher, colour) for result, colour in coloured)
    return _figure(lines, "False positive rate", "True positive rate", legend)


def _histogram(result: Result) -> str:
    shares = [[count / sum(counts) for count in counts] for counts in result.histogram.values()]
    tallest = max(map(max, shares))
    shapes = []
    for heights, colour in zip(shares, COLOURS, strict=False):
        steps = [((n + edge) / len(heights), height / tallest) for n, height in enumerate(heights) for edge in (0, 1)]
        shapes.append(_line([(0, 0), *steps, (1, 0)], colour, fill=colour + "44"))
    shapes.append(_line([(result.scores["threshold"], 0), (result.scores["threshold"], 1)], "#222"))
    keys = [*map(_key, result.histogram, COLOURS), _key("threshold", "#222")]
    return _figure(shapes, "Score", "Share of the class", f"<b>{escape(result.matcher)}</b><br>{' '.join(keys)}")


def _line(points: Iterable[tuple[float, float]], colour: str, fill: str = "none") -> str:
    path = " ".join(f"{SIDE * x:.1f},{SIDE * (1 - y):.1f}" for x, y in points)
    return f'<polyline points="{path}" stroke="{colour}" stroke-width="1.5" fill="{fill}"/>'


def _key(name: str, colour: str) -> str:
    return f'<span style="color: {colour}">■</span> {escape(name)}'


def _figure(shapes: list[str], across: str, up: str, caption: str) -> str:
    ticks = "".join(f'<text x="{SIDE * n / 4}" y="{SIDE + 14}">{n / 4:g}</text>' for n in range(5))
    return (
        f'<figure><svg viewBox="-25 -5 {SIDE + 35} {SIDE + 40}" role="img" aria-label="{up} against {across}">'
        f'<rect width="{SIDE}" height="{SIDE}" fill="none" stroke="#999"/>{"".join(shapes)}{ticks}'
        f'<text x="{SIDE / 2}" y="{SIDE + 30}">{across}</text>'
        f'<text transform="rotate(-90)" x="{-SIDE / 2}" y="-10">{up}</text>'
        f"</svg><figcaption>{caption}</figcaption></figure>"
    )
