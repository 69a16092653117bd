"""Results as rows of text, for the terminal and the report."""

from collections.abc import Sequence

from models_ml.evaluation.comparison import Result

COLUMNS = {
    "spearman": ("Spearman", ".4f"),
    "auc": ("AUC", ".4f"),
    "f1": ("F1", ".4f"),
    "accuracy": ("Accuracy", ".4f"),
    "threshold": ("Threshold", ".2f"),
    "p_at_1": ("P@1", ".4f"),
    "recall_at_20": ("Recall@20", ".4f"),
    "mrr": ("MRR", ".4f"),
    "p99_ms": ("P99 ms", ".1f"),
}

Table = list[list[str]]


def score_table(results: Sequence[Result]) -> Table:
    """The first row is the header."""
    shown = {name: column for name, column in COLUMNS.items() if name in results[0].scores}
    rows = [["Matcher", *(title for title, _ in shown.values()), "Cases"]]
    for result in results:
        figures = [format(result.scores[name], style) for name, (_, style) in shown.items()]
        rows.append([result.matcher, *figures, f"{sum(case.passed for case in result.cases)}/{len(result.cases)}"])
    return rows


def case_table(results: Sequence[Result]) -> Table:
    rows = [["Matcher", "Higher", "Lower", "Holds", "Case"]]
    for result in results:
        for case in result.cases:
            holds = "yes" if case.passed else "no"
            rows.append([result.matcher, f"{case.higher:.2f}", f"{case.lower:.2f}", holds, case.case])
    return rows


def as_text(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
