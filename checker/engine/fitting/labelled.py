"""Labelled documents: a folder with a truth file, or our own examples."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from checker.engine import examples
from checker.engine.findings import Entry, Scope
from checker.engine.index import Index, Lexicon
from checker.engine.sentences import split
from checker.engine.single import Corpus, SingleSource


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
    scope: Scope = field(default_factory=Scope)
    weight: float = 1.0


def read_text(path: Path) -> str:
    return path.read_bytes().decode("utf-8")  # Text mode would change line ends, and so the offsets.


def _cases(truth: Path) -> dict[tuple[str, str], list[list[int]]]:
    cases = defaultdict(list)
    for case in json.loads(read_text(truth))["cases"]:
        cases[case["document"], case["source"]].append([case[name] for name in Case._fields if name != "source"])
    return cases


def from_corpus(truth: Path, index: Index) -> Iterator[Example]:
    """The files in `submissions` against those in `corpus`, both beside `truth`. `index` is an empty one to use."""
    sources = sorted((truth.parent / "corpus").iterdir())
    index.update([Entry(number, 0, read_text(path)) for number, path in enumerate(sources)], [], "")
    names = [path.name for path in sources]
    numbers, cases = {name: number for number, name in enumerate(names)}, defaultdict(list)
    for (document, source), places in _cases(truth).items():
        cases[document] += [Case(start, end, numbers[source], low, high) for start, end, low, high in places]
    for path in sorted((truth.parent / "submissions").iterdir()):
        yield Example(path.name, str(path), read_text(path), index, names, cases[path.name])


def from_pairs(truth: Path, pairs: Path, lexicon: Lexicon, weight: float = 1.0) -> Iterator[Example]:
    """Each line `document<tab>source` of `pairs`, whose paths are relative to it."""
    cases = _cases(truth)
    for line in read_text(pairs).splitlines():
        document, source = (pairs.parent / name for name in line.split("\t"))
        known = [Case(start, end, 0, low, high) for start, end, low, high in cases[document.name, source.name]]
        corpus = SingleSource(read_text(source), lexicon)
        yield Example(document.name, str(document), read_text(document), corpus, [source.name], known, weight=weight)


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
            start, low = len(ours[0]), len(theirs[0])
            cases = [Case(start, start + len(ours[1]), 0, low, low + len(theirs[1]))] if ours[1] else []
            yield Example(name, source, "".join(ours), SingleSource("".join(theirs), lexicon), [""], cases)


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
