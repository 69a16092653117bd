"""Labelled documents: a folder with a truth file, or our own examples."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from checker.engine import examples
from checker.engine.findings import Entry
from checker.engine.index import Index, Lexicon, shared_runs
from checker.engine.sentences import split
from checker.engine.single import Corpus, SingleSource

Layout = tuple[str, str, str]  # A reused passage, between the text before and after it
NEIGHBOURS = 4  # Sentences
PAIR_WEIGHT = 0.3  # A pair has no rival sources, so it teaches less than a document checked against a corpus.


class Case(NamedTuple):
    """A passage that is known to be reused."""

    start: int
    end: int
    source: int
    source_start: int
    source_end: int


@dataclass(frozen=True)
class Example:
    """A document whose every reused passage is among `cases`. Examples of one `group` stay in one fold."""

    name: str
    group: str
    text: str
    corpus: Corpus
    sources: Sequence[str]  # Their names, by number.
    cases: list[Case]
    weight: float = 1.0
    edges_only: bool = False  # It repeats another example's case, and adds only a lesson in where passages end.


class BadLabels(Exception):
    """The message names the file and the cause."""


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8")  # Text mode would change line ends, and so the offsets.
    except UnicodeDecodeError as error:
        raise BadLabels(f"{path} is not UTF-8.") from error


def texts_in(folder: Path) -> list[Path]:
    if not (paths := sorted(folder.glob("[!.]*.txt"))):
        raise BadLabels(f"{folder} holds no .txt file.")
    return paths


def _cases(truth: Path) -> dict[tuple[str, str], list[list[int]]]:
    """The offsets of each document's cases in each source."""
    cases = defaultdict(list)
    try:
        for case in json.loads(truth.read_bytes())["cases"]:
            offsets = [int(case[name]) for name in Case._fields if name != "source"]
            cases[case["document"], case["source"]].append(offsets)
    except (ValueError, KeyError, TypeError) as error:
        raise BadLabels(f"{truth} is not a list of cases as docs/accuracy.md describes: {error!r}") from error
    if not cases:
        raise BadLabels(f"{truth} lists no case.")
    return cases


def from_corpus(truth: Path, scratch: Path, cache: Path) -> Iterator[Example]:
    """The files in `submissions` against those in `corpus`, both beside `truth`. `scratch` gets their index."""
    sources, documents = (texts_in(truth.parent / name) for name in ("corpus", "submissions"))
    names = [path.name for path in sources]
    numbers = {name: number for number, name in enumerate(names)}
    cases: dict[str, list[Case]] = {path.name: [] for path in documents}
    for (document, source), places in _cases(truth).items():
        if document not in cases or source not in numbers:
            raise BadLabels(f"{truth} names {document} and {source}, and one of them is not in its folder.")
        cases[document] += [Case(start, end, numbers[source], low, high) for start, end, low, high in places]
    index = Index(scratch, cache)
    index.update([Entry(number, 0, read_text(path)) for number, path in enumerate(sources)], [], "")
    for path in documents:
        yield Example(path.name, str(path), read_text(path), index, names, cases[path.name])


def from_pairs(truth: Path, pairs: Path, lexicon: Lexicon) -> Iterator[Example]:
    """Each line `document<tab>source` of `pairs`, whose paths are relative to it."""
    cases = _cases(truth)
    for line in filter(None, read_text(pairs).lstrip("\ufeff").splitlines()):
        if line.count("\t") != 1:
            raise BadLabels(f"{pairs}: expected two paths with a tab between them, and found {line!r}.")
        document, source = (pairs.parent / name for name in line.split("\t"))
        known = [Case(start, end, 0, low, high) for start, end, low, high in cases[document.name, source.name]]
        corpus = SingleSource(read_text(source), lexicon)
        yield Example(document.name, str(document), read_text(document), corpus, [source.name], known, PAIR_WEIGHT)


def among_neighbours(examples: Iterable[Example], lexicon: Lexicon) -> Iterator[Example]:
    """Each reworded case again, beside text on its very subject, as it would stand in a real paper.

    That text is what lies on one side of the original. It moves to the other side of the rewording.
    """
    for number, (example, case) in enumerate((each, case) for each in examples for case in each.cases):
        source, passage = example.corpus.text(case.source), example.text[case.start : case.end]
        original = source[case.source_start : case.source_end]
        before = "".join(_sentences(source[max(case.source_start - 900, 0) : case.source_start])[1:][-NEIGHBOURS:])
        after = "".join(_sentences(source[case.source_end : case.source_end + 900])[:-1][:NEIGHBOURS])
        if before and after and not len(shared_runs(passage, original)):
            leading = (after, passage, ""), (before, original, "")
            trailing = ("", passage, before), ("", original, after)
            made = _laid_out("among neighbours", example.group, *(leading if number % 2 else trailing), lexicon)
            yield replace(made, weight=0.5, edges_only=True)


def _laid_out(name: str, group: str, ours: Layout, theirs: Layout, lexicon: Lexicon) -> Example:
    start, low = len(ours[0]), len(theirs[0])
    cases = [Case(start, start + len(ours[1]), 0, low, low + len(theirs[1]))] if ours[1] else []
    return Example(name, group, "".join(ours), SingleSource("".join(theirs), lexicon), [""], cases)


def built_in(lexicon: Lexicon) -> list[Example]:
    return [*own_answers(lexicon), *own_passages(lexicon), *own_patchwork(lexicon)]


def own_answers(lexicon: Lexicon) -> Iterator[Example]:
    """Revised answers against their source, and honest ones against the source and against each other."""
    for question in examples.questions():
        source, revised = question.source, {"light": question.light, "heavy": question.heavy}
        for name, answers in (revised | {"honest": question.honest}).items():
            for answer in answers:
                cases = [Case(0, len(answer), 0, 0, len(source))] if name in revised else []
                yield Example(name, question.title, answer, SingleSource(source, lexicon), [""], cases, weight=3)
        for number, answer in enumerate(question.honest):
            for other in question.honest[:number]:
                yield Example("classmate", question.title, answer, SingleSource(other, lexicon), [""], [], weight=3)


def own_passages(lexicon: Lexicon) -> Iterator[Example]:
    """Rewordings and translations, both ways round, set among honest text or standing alone."""
    passages, answers = examples.passages(), [answer for each in examples.questions() for answer in each.honest]
    for number, passage in enumerate(passages):
        source, reworded, honest = ("".join(each) for each in (passage.source, passage.reworded, passage.honest))
        translated, filler = " ".join(passage.translated), "".join(passages[number - 1].honest)
        before, after = "".join(passage.honest[:2]), "".join(passage.honest[2:])
        one = number % len(passage.source)
        layouts = {
            "reworded": ((before, reworded, after), ("", source, "")),
            "reworded alone": (("", reworded, ""), (before, source, after)),
            "one sentence": (
                ("", passage.reworded[one], ""),
                ("".join(passage.source[:one]), passage.source[one], honest),
            ),
            "into Chinese": ((before, source, after), ("", translated, "\n" + answers[number])),
            "into English": ((answers[number], translated, ""), (before, source, after)),
            "honest": ((honest, "", filler), ("", source, "")),
            "honest to English": ((honest, "", filler), ("", translated, "")),
        }
        for name, (ours, theirs) in layouts.items():
            yield _laid_out(name, source, ours, theirs, lexicon)


def own_patchwork(lexicon: Lexicon) -> Iterator[Example]:
    """Reused sentences that alternate with the author's own on the same subject."""
    for passage in examples.passages():
        source = "".join(passage.source)
        for name, reused in (("copied", passage.source), ("reworded", passage.reworded)):
            yield _patchwork(f"{name} patchwork", source, passage.source, reused, passage.honest, lexicon)
    for question in examples.questions():
        original, own = _sentences(question.source), _sentences(question.honest[0])
        for first in (0, 4):
            reused = [" ".join(original[at : at + 2]) + " " for at in range(first, min(first + 6, len(original)), 2)]
            yield _patchwork(
                "copied patchwork", question.title, reused, reused, [f"{each} " for each in own[first:]], lexicon
            )


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split(text)]


def _patchwork(
    name: str, group: str, originals: list[str], reused: list[str], own: list[str], lexicon: Lexicon
) -> Example:
    text, source, cases = "", "", []
    for original, piece, between in zip(originals, reused, own, strict=False):
        text += between
        cases.append(Case(len(text), len(text + piece), 0, len(source), len(source + original)))
        text, source = text + piece, source + original
    return Example(name, group, text, SingleSource(source, lexicon), [""], cases)
