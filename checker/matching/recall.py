"""Finds a query's candidate passages in this host's index."""

import threading
import time

from django.conf import settings
from django.db import connection

from checker.corpus.replica import replica
from checker.engine.findings import Scope
from checker.matching.served import Unavailable
from checker.matching.vectors import Place
from files.errors import gettext_noop
from models_ml.matchers.recall import RECALLED

BEHIND = gettext_noop("The index is still taking in new sources. Try again in a moment.")

# A replica is for one thread at a time.
_turn = threading.Lock()


def from_index(library: int, query: str) -> tuple[list[Place], list[Place]]:
    """The best passages by shared wording and by shared dictionary senses, each best first."""
    deadline = time.monotonic() + settings.MATCHING_STAGE_SECONDS

    def watch(_: float) -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    if not _turn.acquire(timeout=settings.MATCHING_STAGE_SECONDS):
        raise Unavailable(BEHIND)
    try:
        rows = replica().search(lambda index: index.nearest(query, Scope(frozenset([library])), RECALLED), watch)
    except TimeoutError as error:
        threading.Thread(target=_catch_up, daemon=True).start()
        raise Unavailable(BEHIND) from error
    finally:
        _turn.release()

    def ranked(score: str) -> list[Place]:
        chosen = rows[rows[score] > 0]
        return list(
            chosen[(-chosen[score]).argsort(kind="stable")[:RECALLED]][
                ["source", "source_start", "source_end"]
            ].tolist()
        )

    return ranked("lexical"), ranked("semantic")


def _catch_up() -> None:
    """On a host without a worker, nothing else would."""
    try:
        with _turn:
            while replica().step():
                pass
    finally:
        connection.close()
