"""Figures of small documents whose right values were counted separately, and of random ones against sets."""

import random
from dataclasses import replace

import pytest

from checker.engine.figures import Counter, cited
from checker.reports import wording
from checker.reports.edition import Edition, Particulars
from checker.reports.evidence import Ruling
from checker.reports.result import Passage
from checker.reports.totals import KINDS, totals
from files.readers.formats import read_text
from files.readers.reading import Section
from tests.reports.results import SETUP, origin, passage, result

pytestmark = pytest.mark.once

# Ten counted characters each; the mark in QUOTED adds one more.
OWN, COPIED, REWORDED = "一二三四五六七八九十。", "甲乙丙丁戊，己庚辛壬癸。", "子丑寅卯辰巳午未申酉。\n"
QUOTED, MINE, ENGLISH = "“春夏秋冬东南西北中发”[1]。", "金木水火土日月星山川。", "Ten, letters!\n"
REFERENCES = "参考文献\n天地玄黄\n"
TEXT = OWN + COPIED + REWORDED + QUOTED + MINE + ENGLISH + REFERENCES
A, B, SELF, PEER = origin(1), origin(2), origin(3, own=True), origin(7, "batch")


def span(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def paper(**changes):
    second, references = TEXT.index(QUOTED), TEXT.index(REFERENCES)
    matches = [
        passage(TEXT, COPIED, A, others=[passage(TEXT, "己庚辛壬癸", B, kind="edited", best=False)]),
        passage(TEXT, REWORDED, B, kind="paraphrase"),
        passage(TEXT, "春夏秋冬东南西北中发", A),
        passage(TEXT, MINE, SELF, kind="edited", others=[passage(TEXT, "金木水", B, best=False)]),
    ]
    sections = (
        Section("body", "一", 0, second, True),
        Section("body", "二", second, references, True),
        Section("references", "参考文献", references, len(TEXT), False),
    )
    marks = {"quotations": (span("“春夏秋冬东南西北中发”"),), "citations": (span("[1]"),)}
    return result(TEXT, matches, [A, B, SELF], sections=sections, **marks | changes)


def test_each_figure_is_a_share_of_the_same_61_characters():
    figures = totals(paper())
    assert figures.characters == 61
    assert figures.ratio == 40 / 61
    assert figures.without_citations == 30 / 61
    assert figures.without_own == 33 / 61  # Three characters of the author's own passage are in another's work too.
    assert figures.largest_source == 20 / 61
    assert figures.by_origin == {A.key: 20, B.key: 18, SELF.key: 10}
    assert figures.by_kind == {"verbatim": 20 / 61, "edited": 10 / 61, "paraphrase": 10 / 61, "translation": 0}
    assert figures.corpus_ratio is figures.batch_ratio is None


def test_chapters_and_sources():
    edition = Edition(paper())
    assert [(each.characters, each.similar) for each in edition.chapters] == [(30, 20), (31, 20), (0, 0)]
    assert [(each.number, each.title, each.passages) for each in edition.sources] == [
        (1, "Title 1", 2),
        (2, "Title 2", 3),
        (3, "Title 3", 1),
    ]
    assert wording.left_out(edition) == [("参考文献", "8")]


@pytest.mark.parametrize("lacking", ["quotations", "citations"])
def test_a_passage_is_excused_only_if_both_quoted_and_cited(lacking):
    assert totals(paper(**{lacking: ()})).without_citations == 40 / 61


@pytest.mark.parametrize(
    ("text", "mark", "expected"),
    [
        ("他说“原话”[1]。", "[1]", True),
        ("他说：“原话。”[1]下一句。", "[1]", True),
        ("王某（2019）指出：“原话。”", "（2019）", True),
        ("他说“原话”，这很有道理[1]。", "[1]", True),
        ("他说：“原话。”别的话[1]。", "[1]", False),
        ("别的话。[1]他说“原话”。", "[1]", False),
        ("“原话。”\n（王某，2019）", "（王某，2019）", True),
        ("别的话[1]。他说“原话”。", "[1]", False),
        ("Fine. Li et al. (2019) wrote “原话” there.", "Li et al. (2019)", True),
        ("He wrote “原话.” (Li, 2019, p. 4) So what?", "(Li, 2019, p. 4)", True),
        ("It is so. [1] He wrote “原话”.", "[1]", False),
    ],
)
def test_a_citation_belongs_to_its_own_sentence(text, mark, expected):
    quotation, at = (text.index("“"), text.index("”") + 1), text.index(mark)
    assert bool(cited(text, [quotation], [(at, at + len(mark))])) is expected


def test_marks_in_a_row_belong_together():
    assert cited("别的话。[1][2]他说“原话”。", [(12, 16)], [(4, 7), (7, 10)]) == []


def test_a_quotation_as_the_reader_marks_it_is_excused():
    words = "河道的生态修复不能只靠清淤和硬化护岸"
    reading = read_text(f"我们调查了三条河。李明指出：“{words}。”[1]我们同意。")
    marks = {"quotations": reading.quotations, "citations": reading.citations}
    figures = totals(result(reading.text, [passage(reading.text, words, A)], [A], **marks))
    assert (figures.similar, figures.without_citations) == (18, 0)


def test_template_text_leaves_both_numerator_and_denominator():
    given = span(COPIED)
    figures = totals(paper(template=(given,), checked=[(0, given[0]), (given[1], TEXT.index(REFERENCES))]))
    assert (figures.similar, figures.characters) == (30, 51)


def test_a_cross_check_gives_each_part_alone_and_overlap_once():
    matches = [passage(TEXT, OWN + "甲乙", A, kind="edited"), passage(TEXT, COPIED, PEER)]
    figures = totals(
        replace(paper(), matches=matches, origins={A.key: A, PEER.key: PEER}, setup=replace(SETUP, cross=True))
    )
    assert (figures.ratio, figures.corpus_ratio, figures.batch_ratio) == (20 / 61, 12 / 61, 10 / 61)
    assert (figures.by_kind["verbatim"], figures.by_kind["edited"]) == (10 / 61, 10 / 61)


@pytest.mark.parametrize(
    ("ratio", "level"),
    [(0, "pass"), (0.15, "pass"), (0.1504, "pass"), (0.1506, "over"), (0.3, "over"), (0.301, "high")],
)
def test_the_pass_mark_goes_by_the_printed_figure(ratio, level):
    assert wording.level(ratio, (15, 30)) == level


def test_letters_are_counted_as_python_counts_them():
    text = "".join(map(chr, range(0x21000)))
    assert Counter(text, [(0, len(text))]).characters == sum(map(str.isalnum, text))


@pytest.mark.parametrize("seed", range(40))
def test_reviewed_figures_agree_with_plain_sets(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("字文a1 ，。\n𠀀", k=200))
    origins = [origin(number, own=number == 0) for number in range(4)]

    def some(start, end, *others):
        return Passage(start, end, rng.choice(origins).key, 0, 1, "x", rng.choice(KINDS), 0.9, others=others)

    edges = sorted(rng.sample(range(200), 12))
    matches = [
        some(start, end, *(some(*sorted(rng.sample(range(start, end + 1), 2))) for _ in range(rng.randrange(4))))
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    subjects = {(rng.randint(1, 6), ""), (None, rng.choice(origins).key), (rng.randint(1, 6), rng.choice(origins).key)}
    history = tuple(Ruling("dismiss", *subject) for subject in subjects)
    edition = Edition(result(text, matches, origins, checked=[(20, 180)]), Particulars(history=history))

    def counted(passages):
        return {at for each in passages for at in range(each.start, each.end) if 20 <= at < 180 and text[at].isalnum()}

    kept = [
        each
        for number, match in enumerate(matches, 1)
        for each in (match, *match.others)
        if not subjects & {(number, ""), (None, each.origin), (number, each.origin)}
    ]
    figures, runs = edition.figures, edition.runs()
    assert figures.similar == len(counted(kept)) == sum(each.similar for each in edition.chapters)
    assert (
        figures.without_own == len(counted(each for each in kept if each.origin != origins[0].key)) / figures.characters
    )
    assert sum(figures.by_kind.values()) == pytest.approx(figures.ratio)
    assert "".join(text[run.start : run.end] for run in runs) == text
    for kind in KINDS:
        assert len(counted(run for run in runs if run.look == kind)) / figures.characters == figures.by_kind[kind]
