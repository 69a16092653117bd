"""Records reviewers' decisions, and gives them back as labelled pairs."""

from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import Http404

from checker.models import Check, Decision
from checker.reports.access import may_review, name_of, whole_edition
from checker.reports.edition import Edition, Particulars
from checker.reports.evidence import CONFIRM, DISMISS, UNDO, Ruling
from checker.reports.wording import GROUNDS
from files import audit
from files.errors import UserError, gettext_noop

LONGEST_REASON = 500

NO_SUBJECT = gettext_noop("This report has no such match or source.")
NO_VERDICT = gettext_noop("A decision is to confirm, to dismiss or to undo.")
NO_REASON = gettext_noop("Give a reason for dismissing it.")
LONG_REASON = gettext_noop("A reason holds at most %(most)s characters.")
NOTHING_TO_UNDO = gettext_noop("That decision no longer stands, so there is nothing to undo.")

# A passage that is excused is still similar, and must not teach a model otherwise. "Another reason" says neither.
_LABELS = {"different": 0, "cited": 1, "own": 1, "common": 1}


@transaction.atomic
def decide(
    check: Check,
    *,
    by: User,
    verdict: str,
    match: int | None = None,
    origin: str = "",
    ground: str = "",
    reason: str = "",
) -> Decision:
    """Rule on a match in one origin, on a match in all its origins (no `origin`), or on an origin (no `match`).

    To dismiss takes one of the `GROUNDS`, a reason in words, or both. Raises Http404 unless the user may review.
    """
    if not may_review(by, check):
        raise Http404
    # Holds the row, so that two decisions at once each count the other.
    Check.objects.filter(pk=check.pk).update(ratio=F("ratio"))
    before = whole_edition(check)
    ground = (ground if ground in GROUNDS else "other") if verdict == DISMISS else ""
    ruling = Ruling(verdict, match, origin, ground, " ".join(reason.replace("\0", "").split()))
    _validate(before, ruling)
    after = Edition(before.result, Particulars(history=(*before.particulars.history, ruling)))
    Check.objects.filter(pk=check.pk).update(reviewed_ratio=after.figures.ratio if after.reviewed else None)
    audit.record(by, f"review.{verdict}", f"check {check.pk}: match {match or 'all'}, source {origin or 'all'}")
    fields = {name: getattr(ruling, name) for name in ("verdict", "match", "origin", "ground", "reason")}
    return Decision.objects.create(
        report_id=check.pk, reviewer=by, reviewer_name=name_of(by), ratio=after.figures.ratio, **fields
    )


def _validate(edition: Edition, ruling: Ruling) -> None:
    if ruling.verdict not in (CONFIRM, DISMISS, UNDO):
        raise UserError(NO_VERDICT)
    concerned = (each for each in edition.pairings if ruling.match in (None, each.number))
    if (ruling.match is None and not ruling.origin) or not any(
        ruling.origin in ("", each.origin) for each in concerned
    ):
        raise UserError(NO_SUBJECT)
    if ruling.ground == "other" and not ruling.reason:
        raise UserError(NO_REASON)
    if len(ruling.reason) > LONGEST_REASON:
        raise UserError(LONG_REASON, most=LONGEST_REASON)
    if ruling.verdict == UNDO and not edition.rulings.about(ruling.match, ruling.origin):
        raise UserError(NOTHING_TO_UNDO)


def with_decisions(checks: QuerySet[Check]) -> QuerySet[Check]:
    return checks.filter(reviewed_ratio__isnull=False).order_by("pk")


def labelled_pairs(edition: Edition) -> Iterator[tuple[str, str, int]]:
    """The passage, the excerpt, and 1 for similar or 0 for not, wherever a decision stands."""
    for pairing in edition.pairings:
        if (ruling := edition.rulings.on(pairing)) and pairing.passage.excerpt:
            label = 1 if ruling.verdict == CONFIRM else _LABELS.get(ruling.ground)
            if label is not None:
                yield edition.wording(pairing.passage), pairing.passage.excerpt, label


def reviewed_pairs() -> Iterator[tuple[str, str, int]]:
    """Those of the whole site, for training."""
    for check in with_decisions(Check.objects.all()).iterator():
        yield from labelled_pairs(whole_edition(check))
