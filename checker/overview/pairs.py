"""The pairs and groups of a cross-checked batch."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F, FloatField
from django.db.models.functions import Cast
from django.urls import reverse

from checker.assignments.roster import telling_parts, without_common_folders
from checker.models import Batch, Quote

Shares = Mapping[tuple[int, int], float]

MOST_SHARES = 100_000


@dataclass(frozen=True)
class Document:
    """`label` is short, for pictures. `characters` is None unless its check has finished."""

    pk: int
    label: str
    name: str
    author: str
    characters: int | None


class Pair(NamedTuple):
    """`share` of `first` is found in `second`, and `back` of `second` in `first`."""

    share: float
    back: float
    first: int
    second: int

    @property
    def reversed(self) -> "Pair":
        return Pair(self.back, self.share, self.second, self.first)

    @property
    def url(self) -> str:
        """The first one's report, beside the second."""
        return f"{reverse('report', args=[self.first])}?origin=batch:{self.second}#viewer"


def documents_of(batch: Batch) -> dict[int, Document]:
    """In the order of their names, so that nothing shown depends on the order of the upload."""
    fields = ("name", "author__first_name", "author__username", "author_name", "sha256", "pk", "characters")
    rows = sorted(batch.checks.values_list(*fields), key=lambda row: [value or "" for value in row[:5]])
    parts = telling_parts(without_common_folders([row[0] for row in rows]))
    people = Counter(full_name for full_name, _ in {row[1:3] for row in rows})
    documents = {}
    for part, (name, full_name, username, given_name, _, pk, characters) in zip(parts, rows, strict=True):
        author = full_name or username or given_name
        if full_name and people[full_name] > 1:
            author = f"{full_name} {username}"
        documents[pk] = Document(pk, author or part, name, author, characters)
    return documents


def shares_of(batch: Batch, documents: Mapping[int, Document]) -> tuple[Shares, bool]:
    """For each (a, b), the share of a's checked characters that is found in b, and whether those are all.

    Deleted documents drop out. Where a large class all share a passage, only the largest shares are given.
    """
    by_key = {f"batch:{pk}": pk for pk in documents}
    sizes = {pk: document.characters for pk, document in documents.items() if document.characters}
    quotes = Quote.objects.filter(report__in=batch.checks.values("pk"), origin__startswith="batch:", characters__gt=0)
    rows = quotes.values_list("report", "origin", "characters")
    if not (complete := not quotes[MOST_SHARES:].exists()):
        share = Cast("characters", FloatField()) / F("report__subject__characters")
        rows = rows.order_by(share.desc(), "pk")[:MOST_SHARES]
    shares = {(pk, by_key[key]): count / sizes[pk] for pk, key, count in rows if key in by_key and pk in sizes}
    return shares, complete


def ranked_pairs(shares: Shares, order: Iterable[int]) -> list[Pair]:
    """Each pair once, led by its larger share, the most alike first. `order` settles ties."""
    place = {document: at for at, document in enumerate(order)}
    pairs = []
    for (first, second), share in shares.items():
        back = shares.get((second, first), 0.0)
        if share > back or (share == back and place[first] < place[second]):
            pairs.append(Pair(share, back, first, second))
    return sorted(pairs, key=lambda pair: (-pair.share, -pair.back, place[pair.first], place[pair.second]))


def groups_of(pairs: Sequence[Pair], least: float) -> list[list[int]]:
    """The documents that chains of ranked pairs join, each link sharing at least so much. Largest group first.

    A group grows by its strongest link outward, which puts those who share most side by side.
    """
    links: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for rank, pair in enumerate(pairs):
        if pair.share >= least:
            links[pair.first].append((rank, pair.second))
            links[pair.second].append((rank, pair.first))
    groups, seen = [], set()
    for start in links:
        group, waiting = [], [(0, start)]
        while waiting:
            _, document = heapq.heappop(waiting)
            if document not in seen:
                seen.add(document)
                group.append(document)
                for link in links[document]:
                    if link[1] not in seen:
                        heapq.heappush(waiting, link)
        if group:
            groups.append(group)
    return sorted(groups, key=len, reverse=True)
