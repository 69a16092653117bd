"""Users' marks on match results, and the training pairs that they and reviewers' decisions yield."""

import hashlib
import json
from collections.abc import Iterator

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404

from checker.corpus.sources import source_texts
from checker.matching.similarity import MOST_CHARACTERS, require_text
from checker.models import Feedback, Source
from checker.permissions import readable_libraries
from checker.reports.review import reviewed_pairs
from files.errors import UserError, gettext_noop

NO_SUCH_PASSAGE = gettext_noop("The source has no passage at that place.")


def mark_pair(*, user: User, text_a: str, text_b: str, similar: bool, source: Source | None = None) -> None:
    """Marking the same two texts again replaces the user's earlier mark."""
    require_text(text_a)
    require_text(text_b)
    digest = hashlib.sha256(json.dumps(sorted([text_a, text_b])).encode()).hexdigest()
    fields = {"source": source, "texts": [text_a, text_b], "similar": similar}
    Feedback.objects.update_or_create(user=user, digest=digest, defaults=fields)


def mark_result(*, user: User, query: str, source: int, start: int, end: int, right: bool) -> None:
    found = get_object_or_404(Source, pk=source, library__in=readable_libraries(user))
    text = source_texts([source]).get(source, "")
    if not 0 <= start < end <= min(len(text), start + MOST_CHARACTERS):
        raise UserError(NO_SUCH_PASSAGE)
    mark_pair(user=user, text_a=query, text_b=text[start:end], similar=right, source=found)


def training_pairs() -> Iterator[tuple[str, str, int]]:
    """Text, text, and 1 if they mean the same."""
    for feedback in Feedback.objects.order_by("pk").iterator():
        first, second = (text.encode(errors="replace").decode() for text in feedback.texts)
        yield first, second, int(feedback.similar)
    yield from reviewed_pairs()
