"""Fetches documents and folders for a user. What is someone else's is not found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from django.contrib.auth.models import User
from django.http import Http404
from django.shortcuts import get_object_or_404

from files.models import Document, Folder, Item
from files.names import Taken
from files.tree import Tree


@dataclass(frozen=True)
class Selection:
    owner: User
    documents: list[Document]
    folders: list[Folder]

    @classmethod
    def of(cls, item: Item) -> Self:
        return cls(item.owner, [item] if isinstance(item, Document) else [], [item] if isinstance(item, Folder) else [])

    @property
    def items(self) -> list[Item]:
        return [*self.folders, *self.documents]

    def current(self, *, trashed: bool = False) -> "Selection":
        """As the items are now: another tab may have moved or deleted some since they were fetched."""
        return _fetch(self.owner, [d.pk for d in self.documents], [f.pk for f in self.folders]).only(trashed=trashed)

    def only(self, *, trashed: bool) -> "Selection":
        """The live items, or those that the trash lists."""

        def wanted(item: Item) -> bool:
            return item.trashed is not None and item.parent_id is None if trashed else item.trashed is None

        return Selection(self.owner, list(filter(wanted, self.documents)), list(filter(wanted, self.folders)))

    def outermost(self, tree: Tree) -> "Selection":
        """Without the items that are inside a selected folder, as can happen among search results."""
        chosen = {folder.pk for folder in self.folders}

        def outside(item: Item) -> bool:
            return chosen.isdisjoint(tree.lineage(item.parent_id))

        return Selection(self.owner, list(filter(outside, self.documents)), list(filter(outside, self.folders)))

    def contents(self) -> Iterator[tuple[str, Document | None]]:
        """Each document with its path from the selection, and each folder's path, ending in a slash, with None."""
        tree = Tree(self.owner)
        top, taken = self.outermost(tree), Taken(())
        paths = {folder.pk: taken.claim(folder.name) + "/" for folder in top.folders}
        for pk in tree.within(list(paths)):
            if pk not in paths:
                paths[pk] = f"{paths[tree.lineage(pk)[-2]]}{tree.names[pk]}/"
            yield paths[pk], None
        for document in Document.objects.filter(parent__in=list(paths)).order_by("parent__sort_key", "sort_key", "pk"):
            yield paths[document.parent_id or 0] + document.name, document
        # Search results and favourites come from many folders, where each student's file may have the same name.
        scattered = len({document.parent_id for document in top.documents}) > 1
        for document in top.documents:
            folders = [tree.names[pk] for pk in tree.lineage(document.parent_id)] if scattered else []
            yield taken.claim("/".join([*folders, document.name])), document


def document_of(user: User, pk: int) -> Document:
    return get_object_or_404(Document, owner=user, trashed=None, pk=pk)


def folder_of(user: User, pk: int) -> Folder:
    return get_object_or_404(Folder, owner=user, trashed=None, pk=pk)


def select(user: User, document_ids: Iterable[int], folder_ids: Iterable[int], *, trashed: bool = False) -> Selection:
    """The live items, or those in the trash, among these. Raises Http404 unless all are the user's."""
    documents, folders = set(document_ids), set(folder_ids)
    selection = _fetch(user, documents, folders)
    if len(selection.items) < len(documents) + len(folders):
        raise Http404
    return selection.only(trashed=trashed)


def documents_in(user: User, document_ids: Iterable[int], folder_ids: Iterable[int]) -> list[tuple[str, Document]]:
    """Every live document in a selection, with its path from there."""
    return [(path, document) for path, document in select(user, document_ids, folder_ids).contents() if document]


def _fetch(user: User, documents: Iterable[int], folders: Iterable[int]) -> Selection:
    return Selection(
        user,
        list(Document.objects.filter(owner=user, pk__in=documents).order_by("sort_key", "pk")),
        list(Folder.objects.filter(owner=user, pk__in=folders).order_by("sort_key", "pk")),
    )
