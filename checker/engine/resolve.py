"""Join the pieces found in each source into passages, and give each stretch of the document its one best source."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import replace

from checker.engine.findings import Overlap, Span
from checker.engine.prose import Prose

GAP = 45  # Pieces this close in the document are one passage. Sizes are in Latin letters: 15 Han characters.
SOURCE_GAP = 900  # Characters that may be left out of the source between them.
SHORTEST_REST = 45  # What a better source leaves of a reworded passage stands alone from this size.


def join(document: Prose, pieces: Iterable[Overlap]) -> list[Overlap]:
    """Merge the pieces of one source that lie close together on both sides."""
    passages: list[Overlap] = []
    open_: list[int] = []
    for piece in sorted(pieces, key=lambda piece: (piece.source, piece.start, -piece.end, piece.source_start)):
        open_ = [at for at in open_ if _is_near(document, passages[at], piece)]
        at = next((at for at in open_ if _continues(passages[at], piece)), None)
        if at is not None:
            passages[at] = _merged(passages[at], piece)
        elif not any(_repeats(piece, passages[at]) for at in open_):
            open_ = [*open_[-3:], len(passages)]
            passages.append(piece)
    return passages


def _is_near(document: Prose, passage: Overlap, piece: Overlap) -> bool:
    if passage.source != piece.source:
        return False
    if piece.start <= passage.end:
        return True
    # A longer stretch between two pieces is the author's own, unless the source has as much in the same place.
    allowed = GAP if piece.source_start > passage.source_end + 2 else GAP // 3
    return document.size(passage.end, piece.start) <= allowed


def _continues(passage: Overlap, piece: Overlap) -> bool:
    gap = max(passage.source_start - piece.source_end, piece.source_start - passage.source_end)
    return gap <= (SOURCE_GAP if piece.end > passage.end else 0)


def _repeats(piece: Overlap, passage: Overlap) -> bool:
    """Whether a piece only shows that the source says the same in a second place."""
    return piece.end <= passage.end and piece.confidence <= passage.confidence


def _merged(a: Overlap, b: Overlap) -> Overlap:
    return replace(
        a,
        end=max(a.end, b.end),
        source_start=min(a.source_start, b.source_start),
        source_end=max(a.source_end, b.source_end),
        confidence=max(a.confidence, b.confidence),
    )


def settle(
    passages: list[Overlap], part: Callable[[Overlap, Span], Overlap], stands_alone: Callable[[Overlap, Span], bool]
) -> list[tuple[Overlap, list[Overlap]]]:
    """Passages that do not overlap, in document order, each with the other sources of all or part of it.

    `passages` come best first. Each keeps what the better ones left, and is listed under those it runs into.
    """
    taken: list[tuple[Overlap, list[Overlap]]] = []
    for passage in passages:
        first = at = bisect_right(taken, passage.start, key=lambda entry: entry[0].end)
        free, start = [], passage.start
        while at < len(taken) and taken[at][0].start < passage.end:
            best, others = taken[at]
            if best.source != passage.source:
                others.append(part(passage, (max(best.start, passage.start), min(best.end, passage.end))))
            free.append((start, best.start))
            start, at = best.end, at + 1
        free.append((start, passage.end))
        kept = [span for span in free if span[0] < span[1] and (at == first or stands_alone(passage, span))]
        taken[first:at] = sorted(
            taken[first:at] + [(part(passage, span), []) for span in kept], key=lambda entry: entry[0].start
        )
    return taken
