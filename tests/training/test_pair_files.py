import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_ml.errors import InputError
from models_ml.pairs import Pair, read_pairs, write_pairs

pytestmark = pytest.mark.once

PAIRS = [Pair("怎么退款", "退款的流程是什么", 1), Pair("今天天气很好", "明天会下雨", 0.5)]
TSV = "怎么退款\t退款的流程是什么\t1\n今天天气很好\t明天会下雨\t0.5\n"
CSV = TSV.replace("\t", ",")
SAVED = {
    "plain.tsv": TSV.encode(),
    "unicode.txt": TSV.replace("\n", "\r\n").encode("utf-16"),
    "excel.csv": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "chinese-windows.csv": ("句子1,句子2,标签\n" + CSV).encode("gb18030"),
    "mac.csv": CSV.replace("\n", "\r").encode(),
    "european.csv": ("sep=;\n" + TSV.replace("\t", ";").replace("0.5", "0,5")).encode(),
    "misnamed.tsv": CSV.encode(),
    "titled.csv": ("导出的数据,,\n,,\ntext_a,text_b,label\n" + CSV + ",,\n\n").encode(),
    "padded.tsv": TSV.replace("\n", "\t\t\n").encode(),
    "reordered.csv": "id,Score,Text 1,Text 2\n7,1,怎么退款,退款的流程是什么\n8,.5,今天天气很好,明天会下雨".encode(),
    "lines.jsonl": (
        '{"label": true, "sentence1": "怎么退款", "sentence2": "退款的流程是什么"}\n\n'
        '["今天天气很好", "明天会下雨", "0.5"]'
    ).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert read_pairs(tmp_path / name) == PAIRS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "甲\t乙\t1\n\n丙\n", "line 3: the second text is missing"),
        ("a.tsv", "甲\t乙\t1\n丙\t丁\n", "line 2: the label is missing"),
        ("a.tsv", "甲\t乙\tmaybe\n", "line 1: the label 'maybe'"),
        ("a.tsv", "甲\t乙\t1\n丙\t丁\tnan\n", "line 2: the label 'nan'"),
        ("a.tsv", "甲\t乙\t1,000\n", "line 1: the label '1,000'"),
        ("a.tsv", "Well, yes\nNo, never\n", "line 1: the second text is missing"),
        ("a.csv", '"甲\n甲",乙,1\n丙,丁,戊,1\n', "line 3: there are 4 columns"),
        ("a.csv", '甲,乙,1\n"丙,丁,1\n戊,己,0\n', "line 2: a double quote is not closed"),
        ("a.csv", "text_a,text_b,label\n甲,乙,1,0\n", "line 2: there are more columns"),
        ("a.jsonl", '["甲", "乙", 1]\n{"text_a": \n', "line 2: this is not JSON"),
        ("a.jsonl", '{"x": "甲", "y": "乙"}', "line 1: expected"),
        ("a.jsonl", '["\\ud800", "乙", 1]', "line 1: a text holds half"),
        ("a.csv", "text_a,text_b,label\n", "holds no pairs"),
        ("a.csv", "", "holds no pairs"),
        ("a.xlsx", "PK\x03\x04", "Save it as CSV"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_pairs(tmp_path / name)


def test_a_stray_quote_in_tsv_swallows_no_rows(tmp_path):
    (tmp_path / "a.tsv").write_text('"甲\t乙\t1\n丙"\t丁\t0\n', encoding="utf-8")
    assert read_pairs(tmp_path / "a.tsv") == [Pair('"甲', "乙", 1), Pair('丙"', "丁", 0)]


def test_labels_are_optional_for_scoring(tmp_path):
    (tmp_path / "a.tsv").write_text("a\tb\n丙\t丁\t0\n", encoding="utf-8")
    assert read_pairs(tmp_path / "a.tsv", labelled=False) == [Pair("a", "b"), Pair("丙", "丁", 0)]


CELL = st.text('甲乙x ,;"\n\u2028', min_size=1).map(str.strip).filter(bool)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.builds(Pair, CELL, CELL, st.sampled_from([0, 1, 2.5])), min_size=1), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, pairs, delimiter):
    folder, table = tmp_path_factory.getbasetemp(), io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows((pair.a, pair.b, pair.label) for pair in pairs)
    (folder / "sheet.csv").write_bytes(table.getvalue().encode("utf-8-sig"))
    write_pairs(folder / "own.jsonl", pairs)
    assert read_pairs(folder / "sheet.csv") == read_pairs(folder / "own.jsonl") == pairs
