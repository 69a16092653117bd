"""Deleting, restoring and erasing."""

from collections import defaultdict
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from files import audit, quotas, store
from files.models import Document, Folder, Item
from files.selection import Selection
from files.services import put
from files.tree import MAX_DEPTH, Tree


def discard(selection: Selection) -> None:
    """Move to the trash."""
    with quotas.changing_files_of(selection.owner):
        tree = Tree(selection.owner)
        selection = selection.current().outermost(tree)
        _mark(selection, tree, timezone.now())
        for rows in _rows(selection):
            rows.update(former_parent=F("parent"), parent=None)


def restore(selection: Selection) -> list[Item]:
    """Put back where they were, or at the top if that place is gone. Gives the items that had to be numbered."""
    with quotas.changing_files_of(selection.owner):
        tree = Tree(selection.owner)
        selection = selection.current(trashed=True)
        numbered = []
        # Folders first, the last deleted first, so that what was deleted from them can return to them.
        for folder in sorted(selection.folders, key=lambda folder: folder.trashed or folder.created, reverse=True):
            place = _former_place(folder, tree, tree.height(folder.pk))
            numbered += put([folder], selection.owner, place)
            _mark(Selection(selection.owner, [], [folder]), tree, None)
            tree.attach(folder.pk, folder.parent_id)
        by_place: dict[int | None, list[Document]] = defaultdict(list)
        for document in selection.documents:
            by_place[document.former_parent_id].append(document)
        for documents in by_place.values():
            numbered += put(documents, selection.owner, _former_place(documents[0], tree, 0))
        _mark(Selection(selection.owner, selection.documents, []), tree, None)
        return numbered


def erase(selection: Selection) -> None:
    """Remove items in the trash for good, with their bytes."""
    with quotas.changing_files_of(selection.owner):
        _erase(selection.owner, *_with_contents(selection.current(trashed=True), Tree(selection.owner)))


def empty(owner: User) -> None:
    with quotas.changing_files_of(owner):
        trashed = Q(owner=owner, trashed__isnull=False)
        _erase(owner, Document.objects.filter(trashed), Folder.objects.filter(trashed))


def _erase(owner: User, documents: QuerySet[Document], folders: QuerySet[Folder]) -> None:
    keys = list(documents.values_list("file", flat=True))
    store.delete(keys)
    documents.delete()
    folders.delete()
    if keys:
        audit.record(owner, "file.erase", f"{len(keys)} files")


def _former_place(item: Item, tree: Tree, height: int) -> Folder | None:
    place = item.former_parent_id
    return None if place in tree.trashed or len(tree.lineage(place)) + height > MAX_DEPTH else item.former_parent


def _mark(selection: Selection, tree: Tree, trashed: datetime | None) -> None:
    for rows in _with_contents(selection, tree):
        rows.update(trashed=trashed)


def _rows(selection: Selection) -> tuple[QuerySet[Document], QuerySet[Folder]]:
    return (
        Document.objects.filter(pk__in=[document.pk for document in selection.documents]),
        Folder.objects.filter(pk__in=[folder.pk for folder in selection.folders]),
    )


def _with_contents(selection: Selection, tree: Tree) -> tuple[QuerySet[Document], QuerySet[Folder]]:
    folders = tree.within(folder.pk for folder in selection.folders)
    return _rows(selection)[0] | Document.objects.filter(parent__in=folders), Folder.objects.filter(pk__in=folders)
