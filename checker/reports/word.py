"""The author's own .docx, with the matches highlighted and commented."""

from django.utils.text import Truncator
from django.utils.translation import gettext

from checker.reports import annotate, wording
from checker.reports.edition import Edition
from checker.reports.evidence import Pairing
from files.readers.sandbox import call_isolated
from files.templatetags.display import percent

# Word has only these four under which black type is easy to read. The comment names the kind.
HIGHLIGHTS = {
    "verbatim": "yellow",
    "edited": "yellow",
    "paraphrase": "cyan",
    "translation": "green",
    "stock": "lightGray",
}
LONGEST_EXCERPT = 1_500


def annotated(edition: Edition, data: bytes) -> bytes:
    """Raises UserError if the file cannot be marked."""
    runs = [(run, run.pairing) for run in edition.runs() if run.pairing and run.look in HIGHLIGHTS]
    looks = {pairing: run.look for run, pairing in runs}
    comments = {pairing: index for index, pairing in enumerate(looks, 1)}
    notes = {
        "fingerprint": annotate.fingerprint(edition.text),
        "marks": [(run.start, run.end, HIGHLIGHTS[run.look], comments[pairing]) for run, pairing in runs],
        "comments": [_overview(edition), *(_comment(edition, pairing, look) for pairing, look in looks.items())],
        "author": gettext("Duizhao"),
    }
    return call_isolated(f"{annotate.__name__}.annotate", data, notes)


def _overview(edition: Edition) -> str:
    total, *rest = wording.figures(edition)
    return "\n".join(
        [
            f"{gettext('Similarity report')} · {wording.standing(edition)} · {edition.particulars.number}",
            f"{total.label} {percent(total.value)} {total.before}",
            *(f"{each.label} {percent(each.value)}" for each in rest),
            *wording.flag_totals(edition),
            gettext("Yellow is verbatim, green lightly edited, pink paraphrased, blue translated, grey stock wording."),
            str(wording.CAUTION),
        ]
    )


def _comment(edition: Edition, pairing: Pairing, look: str) -> str:
    if look == "stock":
        return str(wording.STOCK)
    listing = edition.listings[pairing.origin]
    return "\n".join(
        [
            f"{gettext('Match %(number)s') % {'number': pairing.number}} · {wording.LOOKS[look]}",
            f"[{listing.number}] {listing.title}  {listing.details}",
            wording.scores_line(pairing.passage),
            Truncator(wording.excerpt(edition, pairing)).chars(LONGEST_EXCERPT),
            *wording.remarks(edition, pairing),
        ]
    )
