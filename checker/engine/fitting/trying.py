"""How a decision model does on labelled documents."""

from collections.abc import Callable, Iterable

from checker.engine.detector import Detector
from checker.engine.figures import Counter
from checker.engine.fitting.labelled import Example


def found_and_marked(examples: Iterable[Example], detector: Callable[[Example], Detector]) -> tuple[float, float]:
    """The shares of the reused characters and of all others that lie in a match."""
    reused = honest = found = marked = 0
    for example in examples:
        counter = Counter(example.text, [(0, len(example.text))])
        cases = [(case.start, case.end) for case in example.cases]
        matches = [(match.start, match.end) for match in detector(example).check(example.text, example.corpus).matches]
        wrong = counter.count(cases + matches) - counter.count(cases)
        reused, honest = reused + counter.count(cases), honest + counter.characters - counter.count(cases)
        found, marked = found + counter.count(matches) - wrong, marked + wrong
    return found / max(reused, 1), marked / max(honest, 1)
