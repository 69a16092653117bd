"""The names and sentences that the page and the downloads share, in the active language."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from checker.reports.edition import Edition
from checker.reports.evidence import CONFIRM, DISMISS, UNDO, Pairing, Ruling
from checker.reports.result import Passage
from checker.reports.totals import KINDS
from files.readers.reading import FLAG_LABELS, SECTION_LABELS, Flag
from files.templatetags.display import percent

LOOKS = {
    "verbatim": gettext_lazy("Verbatim"),
    "edited": gettext_lazy("Lightly edited"),
    "paraphrase": gettext_lazy("Paraphrased"),
    "translation": gettext_lazy("Translated"),
    "dismissed": gettext_lazy("Dismissed"),
    "stock": gettext_lazy("Stock wording"),
    "template": gettext_lazy("Template text"),
    "unchecked": gettext_lazy("Not checked"),
}
FIGURES = {
    "ratio": gettext_lazy("Total similarity"),
    "without_citations": gettext_lazy("Without citations"),
    "without_own": gettext_lazy("Without own work"),
    "largest_source": gettext_lazy("Largest single source"),
    "corpus_ratio": gettext_lazy("Similar to the libraries"),
    "batch_ratio": gettext_lazy("Similar within the batch"),
}
LEVELS = {
    "pass": gettext_lazy("Within the pass mark"),
    "over": gettext_lazy("Above the pass mark"),
    "high": gettext_lazy("Well above the pass mark"),
}
PDF_KINDS = {
    "summary": gettext_lazy("Summary"),
    "full": gettext_lazy("Full text, marked up"),
    "side-by-side": gettext_lazy("Side by side"),
}
VERDICTS = {CONFIRM: gettext_lazy("Confirmed"), DISMISS: gettext_lazy("Dismissed"), UNDO: gettext_lazy("Undone")}
GROUNDS = {
    "different": gettext_lazy("Not really similar"),
    "cited": gettext_lazy("Properly quoted or cited"),
    "own": gettext_lazy("The author's own work"),
    "common": gettext_lazy("Standard or required wording"),
    "other": gettext_lazy("Another reason"),
}
STATUSES = {
    "unchanged": gettext_lazy("Unchanged since the earlier draft"),
    "reworded": gettext_lazy("Reworded, and still similar"),
    "new": gettext_lazy("New in this draft"),
}
SENSITIVITIES = {"loose": gettext_lazy("Loose"), "standard": gettext_lazy("Standard"), "strict": gettext_lazy("Strict")}
CAUTION = gettext_lazy(
    "These figures measure similarity to the sources searched. Whether a similar passage is a fault is for a reader "
    "to judge from the evidence."
)
STOCK = gettext_lazy("Stock wording, which many unrelated sources share. It is not counted as similar.")
OVERLAP = gettext_lazy("A passage that several sources hold counts for each of them, and once in the total.")
NOTHING_FOUND = gettext_lazy("No similar passage was found in the sources searched.")
SELF_CHECK = gettext_lazy(
    "This is a self-check: the person who ran it chose its settings, and nobody has vouched for its author."
)

MOST_FLAGS = 200
MOST_OTHERS = 6

Rows = list[tuple[str, str]]


@dataclass(frozen=True)
class Figure:
    name: str
    label: str
    value: float
    original: float

    @property
    def before(self) -> str:
        """Blank unless a review has changed the figure."""
        changed = self.value != self.original
        return gettext("Before review: %(ratio)s") % {"ratio": percent(self.original)} if changed else ""


def figures(edition: Edition) -> list[Figure]:
    """The total first. The last two are a cross-check's only."""
    return [
        Figure(name, str(label), value, getattr(edition.original, name))
        for name, label in FIGURES.items()
        if (value := getattr(edition.figures, name)) is not None
    ]


def kinds(edition: Edition) -> list[Figure]:
    now, before = edition.figures.by_kind, edition.original.by_kind
    return [Figure(kind, str(LOOKS[kind]), now[kind], before[kind]) for kind in KINDS]


def level(ratio: float, marks: tuple[int, int]) -> str:
    """By the figure as it is printed, so that "15.0%" never fails a mark of 15."""
    shown = float(percent(ratio).removesuffix("%"))
    return "pass" if shown <= marks[0] else "over" if shown <= marks[1] else "high"


def standing(edition: Edition) -> str:
    return gettext("Official check") if edition.official else gettext("Self-check")


def moment(when: datetime | None) -> str:
    return f"{timezone.localtime(when):%Y-%m-%d %H:%M}"


def scores(passage: Passage) -> Rows:
    """Only a match's best origin has distances."""
    distances = [
        (gettext("Cosine"), passage.cosine, 3),
        (gettext("Euclidean"), passage.euclidean, 3),
        (gettext("Manhattan"), passage.manhattan, 2),
    ]
    known = [(label, f"{value:.{digits}f}") for label, value, digits in distances if value is not None]
    return [*known, (gettext("Confidence"), percent(passage.confidence))]


def scores_line(passage: Passage) -> str:
    return " · ".join(f"{label} {value}" for label, value in scores(passage))


def remarks(edition: Edition, pairing: Pairing) -> list[str]:
    """What a download says under a match."""
    lines = []
    if others := [each for each in edition.others(pairing) if not edition.rulings.dismisses(each)]:
        numbers = sorted({edition.listings[each.origin].number for each in others})
        listed = " ".join(f"[{number}]" for number in numbers[:MOST_OTHERS]) + " …" * (len(numbers) > MOST_OTHERS)
        lines.append(gettext("Also in: %(sources)s") % {"sources": listed})
    if ruling := edition.rulings.on(pairing):
        lines.append(" · ".join(filter(None, [str(VERDICTS[ruling.verdict]), ruling.reviewer, reason(ruling)])))
    if edition.changes and (status := edition.changes.statuses.get(pairing.number)):
        lines.append(str(STATUSES[status]))
    return lines


def excerpt(edition: Edition, pairing: Pairing) -> str:
    return pairing.passage.excerpt or edition.listings[pairing.origin].no_excerpt


def record(edition: Edition) -> Rows:
    """How the check was run."""
    setup, particulars = edition.result.setup, edition.particulars
    libraries = (gettext("%(name)s (sources: %(count)s)") % {"name": n, "count": f"{c:,}"} for n, c in setup.libraries)
    compared = [each.title for each in edition.listings.values() if each.origin.kind == "document"]
    marks = particulars.marks
    rows = [
        (gettext("Libraries"), "; ".join(libraries)),
        (gettext("Compared with"), "; ".join(compared)),
        (gettext("Other documents in the cross-check"), f"{setup.peers:,}" if setup.cross else ""),
        (gettext("Model"), setup.model),
        (gettext("Sensitivity"), str(SENSITIVITIES[setup.sensitivity])),
        (gettext("Sections checked"), " · ".join(gettext(SECTION_LABELS[kind]) for kind in setup.sections)),
        (gettext("Pass mark"), f"{marks[0]}%" if marks else ""),
        (gettext("SHA-256 of the file"), particulars.sha256),
    ]
    return [(label, value) for label, value in rows if value]


def public_record(edition: Edition) -> Rows:
    """The same for the verification page, which gives no name."""
    setup = edition.result.setup
    named = gettext("Libraries"), gettext("Compared with")
    searched = sum(count for _, count in setup.libraries) if setup.libraries or setup.cross else 1
    return [(gettext("Sources searched"), f"{searched:,}"), *(row for row in record(edition) if row[0] not in named)]


def left_out(edition: Edition) -> Rows:
    """What was not counted, in letters, digits and Han characters."""
    result = edition.result
    groups = [
        *(
            (each.title, [(each.section.start, each.section.end)])
            for each in edition.chapters
            if not each.section.checked
        ),
        (str(LOOKS["template"]), result.template),
        (str(LOOKS["stock"]), [each.span for each in edition.stock]),
    ]
    counts = ((label, sum(sum(map(str.isalnum, edition.text[a:b])) for a, b in spans)) for label, spans in groups)
    return [(label, f"{count:,}") for label, count in counts if count]


def flag_label(flag: Flag) -> str:
    return gettext(FLAG_LABELS.get(flag.kind, flag.kind))


def flag_place(edition: Edition, flag: Flag) -> str:
    page = gettext("page %(page)s") % {"page": flag.page} if flag.page else ""
    near = " ".join(edition.text[max(flag.start - 12, 0) : flag.start + 12].split())
    return " · ".join(filter(None, [edition.place(flag.start), page, near and f"…{near}…"]))


def flag_totals(edition: Edition) -> list[str]:
    """One sentence for each kind of flag."""
    places, characters = Counter[str](), Counter[str]()
    for flag in edition.result.reading.flags:
        places[flag_label(flag)] += 1
        characters[flag_label(flag)] += flag.characters
    counted = gettext("%(flag)s (places: %(places)s, characters: %(characters)s)")
    uncounted = gettext("%(flag)s (places: %(places)s)")
    return [
        (counted if characters[flag] else uncounted) % {"flag": flag, "places": n, "characters": characters[flag]}
        for flag, n in places.items()
    ]


def subject(edition: Edition, ruling: Ruling) -> str:
    match = gettext("Match %(number)s") % {"number": ruling.match} if ruling.match else ""
    listing = edition.listings.get(ruling.origin)
    return " · ".join(filter(None, [match, f"[{listing.number}] {listing.title}" if listing else ""]))


def reason(ruling: Ruling) -> str:
    return " · ".join(filter(None, [str(GROUNDS.get(ruling.ground, "")), ruling.reason]))


def history(edition: Edition) -> list[tuple[str, ...]]:
    """Who changed what: a row for each decision under `history_heads`."""
    return [
        (moment(r.when), r.reviewer, str(VERDICTS[r.verdict]), subject(edition, r), reason(r), percent(r.ratio))
        for r in edition.particulars.history
    ]


def history_heads() -> list[str]:
    heads = gettext("Time"), gettext("Reviewer"), gettext("Decision"), gettext("Concerns"), gettext("Reason")
    return [*heads, gettext("Total after")]


def changes(edition: Edition) -> Rows:
    if not (change := edition.changes):
        return []
    counts = Counter(change.statuses.values())
    return [
        (str(FIGURES["ratio"]), f"{percent(change.ratio)} → {percent(edition.figures.ratio)}"),
        (gettext("Text that is new or rewritten"), percent(change.rewritten)),
        (gettext("No longer similar"), str(len(change.resolved))),
        *((str(label), str(counts[status])) for status, label in STATUSES.items()),
    ]
