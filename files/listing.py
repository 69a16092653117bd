"""Pages of folders and documents, in a fixed number of queries."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from files.models import Document, Folder, Item

# What each sort orders documents by. Folders come first, by name unless the sort is by date.
SORTS = {"name": "sort_key", "size": "size", "date": "created", "ratio": "ratio"}


@dataclass(frozen=True)
class Row:
    item: Item
    check: Any = None  # the document's latest
    place: str = ""

    @property
    def is_folder(self) -> bool:
        return isinstance(self.item, Folder)


class Listing:
    """Folders, then documents, as one sequence for a paginator. `sort` is a key of SORTS, after "-" to descend."""

    def __init__(self, folders: QuerySet[Folder], documents: QuerySet[Document], sort: str, *, date: str) -> None:
        by = date if sort.endswith("date") else SORTS[sort.lstrip("-")]
        if by == "ratio":
            latest = _checks().filter(document=OuterRef("pk"), document__is_archive=False)
            documents = documents.alias(ratio=Subquery(latest.values(shown=Coalesce("reviewed_ratio", "ratio"))[:1]))
        order = F(by).desc(nulls_last=True) if sort.startswith("-") else F(by).asc(nulls_last=True)
        self._folders = folders.order_by(*([order] if by in ("sort_key", date) else []), "sort_key", "pk")
        self._documents = documents.order_by(order, "sort_key", "pk")
        self._folder_count = folders.count()

    def count(self) -> int:
        return self._folder_count + self._documents.count()

    def __getitem__(self, part: slice) -> list[Item]:
        first, last = (max(edge - self._folder_count, 0) for edge in (part.start, part.stop))
        return [*self._folders[part], *self._documents[first:last]]


def checks_of(document: Document) -> QuerySet[Any]:
    """The owner's checks of a document, the latest first."""
    return _checks().filter(document=document)


def latest_checks(items: Iterable[Item]) -> dict[int, Any]:
    """By document id."""
    documents = [item.pk for item in items if isinstance(item, Document)]
    latest = _checks().filter(document__in=documents).order_by().values("document").annotate(last=Max("pk"))
    return {check.document_id: check for check in _checks().filter(pk__in=latest.values("last"))}


def _checks() -> QuerySet[Any]:
    """Those by each document's owner. Reached through the relation, since this app knows nothing else of them."""
    model: Any = Document._meta.get_field("checks").related_model
    # Written as an exclusion, or SQLite would search all of the owner's checks for each document.
    checks: QuerySet[Any] = model.objects.exclude(Q(state="cancelled") | ~Q(owner=F("document__owner")))
    return checks.order_by("-pk")
