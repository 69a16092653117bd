"""Pair files: TSV, CSV or JSON Lines, as spreadsheets and scripts save them."""

import csv
import io
import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from models_ml.errors import InputError
from models_ml.textfiles import read_text

DELIMITERS = "\t,;|"
LINES_SAMPLED = 50
NOUNS = "(?:text|sentence|sent|question|query|s|q|文本|句子|问题|问句|文字)"
COLUMNS = (
    re.compile(f"{NOUNS}[1a一]|a|first|left|query|anchor|source|原文"),
    re.compile(f"{NOUNS}[2b二]|b|second|right|candidate|passage|positive|target|改写"),
    re.compile("label|score|similarity|similar|isduplicate|标签|标注|得分|分数|评分|相似度|是否相似"),
)
LABEL_WORDS = {
    **dict.fromkeys(("true", "yes", "similar", "是", "相似"), 1.0),
    **dict.fromkeys(("false", "no", "different", "否", "不相似"), 0.0),
}
# A comma before exactly three digits could be a thousands separator.
DECIMAL_COMMA = re.compile(r"-?\d+,(?:\d{1,2}|\d{4,})|-?0,\d+")

Cells = tuple[int, list[str]]


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    label: float | None = None
    line: int = field(default=0, compare=False, repr=False)
    """Where the pair starts in its file; 0 for a pair that was generated."""
    file: str = field(default="", compare=False, repr=False)


class BadRow(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


def read_pairs(path: Path | str, *, labelled: bool = True) -> list[Pair]:
    """Every pair in the file, or an InputError that names the first bad row by its line.

    A header row is optional; with one, the columns may come in any order and among others.
    """
    path = Path(path)
    text = read_text(path)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*"', text)
    try:
        rows = _json_rows(text) if is_json else _table_rows(text, path.suffix.lower())
        pairs = [_pair(path.name, line, cells, labelled) for line, cells in rows]
    except BadRow as error:
        raise InputError(f"{path}, {error}") from None
    if not pairs:
        raise InputError(f"{path} holds no pairs. Each row should be: text, text, label.")
    return pairs


def sides(pairs: Sequence[Pair]) -> tuple[list[str], list[str]]:
    return [pair.a for pair in pairs], [pair.b for pair in pairs]


def texts_of(pairs: Iterable[Pair]) -> list[str]:
    """Each distinct text once, in the order of first use."""
    return list(dict.fromkeys(text for pair in pairs for text in (pair.a, pair.b)))


def write_pairs(path: Path, pairs: Iterable[Pair]) -> None:
    """As JSON Lines, which keeps any text as it is and which no spreadsheet runs as a formula."""
    rows = ({"text_a": pair.a, "text_b": pair.b, "label": pair.label} for pair in pairs)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")


def _pair(file: str, line: int, cells: list[str], labelled: bool) -> Pair:
    a, b, label = [*cells, "", "", ""][:3]
    if any(cells[3:]):
        raise BadRow(
            line,
            f"there are {len(cells)} columns, but a row is: text, text, label. Put a text that holds the separator "
            "in double quotes, or add a header row with the names text_a, text_b and label.",
        )
    if not a or not b:
        raise BadRow(line, f"the {'second' if a else 'first'} text is missing. A row is: text, text, label.")
    if labelled and not label:
        raise BadRow(line, "the label is missing. Give 1 for a similar pair and 0 for a different one, or a grade.")
    return Pair(a, b, _label(line, label) if label else None, line, file)


def _label(line: int, cell: str) -> float:
    folded = unicodedata.normalize("NFKC", cell).lower().removeprefix("'")
    if folded in LABEL_WORDS:
        return LABEL_WORDS[folded]
    try:
        label = float(folded.replace(",", ".") if DECIMAL_COMMA.fullmatch(folded) else folded)
    except ValueError:
        label = math.nan
    if not math.isfinite(label):
        hint = " If this row is a header, name its columns text_a, text_b and label." if line == 1 else ""
        raise BadRow(line, f"the label {cell[:40]!r} is not a number such as 0, 1 or 3.5.{hint}")
    return label


def _columns(names: Sequence[str]) -> list[int] | None:
    """Where a header puts the two texts and, if it has one, the label. None if this is no header."""
    keys = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower()) for name in names]
    a, b, label = (next((n for n, key in enumerate(keys) if column.fullmatch(key)), None) for column in COLUMNS)
    if a is not None and b is not None:
        if label is not None:
            return [a, b, label]
        # "sentence 1" and "sentence 2" can also be a pair, but then a label follows them.
        return None if len(keys) == 3 and (keys[2].isdigit() or keys[2] in LABEL_WORDS) else [a, b]
    return [0, 1, 2] if label == 2 and len(keys) == 3 and keys[2] not in LABEL_WORDS else None


def _pick(cells: list[str], columns: list[int]) -> list[str]:
    return [cells[column] if column < len(cells) else "" for column in columns]


def _json_rows(text: str) -> Iterator[Cells]:
    for line, source in enumerate(text.split("\n"), 1):
        if not source.strip():
            continue
        try:
            row = json.loads(source)
        except (ValueError, RecursionError):
            raise BadRow(line, "this is not JSON. Each line should be one whole JSON object.") from None
        columns = _columns(list(row)) if isinstance(row, dict) else None
        if columns:
            values = list(row.values())
            row = [values[column] for column in columns]
        if not isinstance(row, list) or any(isinstance(value, list | dict) for value in row):
            raise BadRow(line, 'expected {"text_a": "...", "text_b": "...", "label": 1}.')
        cells = ["" if value is None else str(value).strip() for value in row]
        if re.search("[\ud800-\udfff]", "".join(cells)):
            raise BadRow(line, "a text holds half of a character (a lone surrogate escape).")
        yield line, cells


def _table_rows(text: str, suffix: str) -> Iterator[Cells]:
    text = re.sub(r"\Asep=.\n", "\n", text)  # Excel's hint.
    rows = [(line, cells) for line, cells in _split(text, _delimiter(text, suffix)) if any(cells)]
    # Titles and notes may stand above a header. They fill one cell, so they cannot be pairs.
    start = next((n for n, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    columns = _columns(rows[start][1]) if rows else None
    if not columns or rows[start][1] in (["a", "b"], ["A", "B"]):  # Without a label column, these may be a pair.
        yield from rows
        return
    header = rows[start][1]
    for line, cells in rows[start + 1 :]:
        if any(cells[len(header) :]):
            raise BadRow(line, "there are more columns than in the header. Put texts in double quotes.")
        if cells != header:  # Files that were joined repeat it.
            yield line, _pick(cells, columns)


def _delimiter(text: str, suffix: str) -> str:
    """The separator that gives most of the first rows the shape of a pair."""
    lines = text.split("\n", LINES_SAMPLED)[:LINES_SAMPLED]
    filled = [line for line in lines if line.strip()]
    if 2 * sum("\t" in line for line in filled) > len(filled):
        return "\t"

    def fit(delimiter: str) -> tuple[bool, int, int]:
        rows = list(csv.reader((line[:10_000] for line in lines), delimiter=delimiter, skipinitialspace=True))
        labelled = sum(len(row) == 3 and bool(re.fullmatch(r"[\d.,\s]+", row[2])) for row in rows)
        # A .tsv file of texts without a tab must not be cut at their commas.
        shaped = 0 if suffix != ".csv" and delimiter != "\t" else sum(len(row) in (2, 3) for row in rows)
        return any(map(_columns, rows[:10])), labelled, shaped

    return max(DELIMITERS, key=fit)


def _split(text: str, delimiter: str) -> list[Cells]:
    """Spreadsheets quote cells. Scripts write TSV without quoting, so there a stray quote is just text."""
    if delimiter != "\t":
        return _quoted(text, delimiter)
    try:
        rows = _quoted(text, delimiter)
        if not any("\t" in cell for _, cells in rows for cell in cells if "\n" in cell or len(cells) == 1):
            return rows
    except BadRow:
        pass
    return [(line, [cell.strip() for cell in row.split("\t")]) for line, row in enumerate(text.split("\n"), 1)]


def _quoted(text: str, delimiter: str) -> list[Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error:
        raise BadRow(line, 'a double quote is not closed. Inside a quoted text, write a quote twice ("").') from None
    return rows
