"""Pages that show files."""

from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from files import listing, preview, quotas, store
from files.errors import UserError
from files.models import Document, Folder
from files.readers import limits, refusals
from files.readers.sandbox import read_isolated
from files.selection import document_of, folder_of
from files.tree import Tree
from files.web import Request, page_of, query_of

ROWS = 100
CHECKS_SHOWN = 20


@require_safe
def folder(request: Request, pk: int | None = None) -> HttpResponse:
    """A search looks in the folder and in all below it."""
    current = None if pk is None else folder_of(request.user, pk)
    tree = Tree(request.user)
    where = Q(parent=current)
    if query_of(request):
        where = Q(parent__in=tree.within([current.pk])) if current else Q()
    context = {
        "view": "folder",
        "folder": current,
        "crumbs": _crumbs(tree, pk)[:-1],
        "places": bool(query_of(request)),
        "largest_file": limits.MAX_DOCUMENT_BYTES,
        "too_large": refusals.too_large(),
    }
    return _list(request, tree, where & Q(trashed=None), context)


@require_safe
def favourites(request: Request) -> HttpResponse:
    context = {"view": "favourites", "places": True}
    return _list(request, Tree(request.user), Q(trashed=None), context, only=Q(favourite=True))


@require_safe
def trash(request: Request) -> HttpResponse:
    return _list(request, Tree(request.user), Q(trashed__isnull=False, parent=None), {"view": "trash", "places": True})


@require_safe
def document(request: Request, pk: int) -> HttpResponse:
    shown = document_of(request.user, pk)
    checks = listing.checks_of(shown)
    context: dict[str, Any] = {
        "document": shown,
        "crumbs": _crumbs(Tree(request.user), shown.parent_id),
        "checks": checks[:CHECKS_SHOWN],
        "more_checks": checks[CHECKS_SHOWN:].exists(),
    }
    try:
        context |= _members(shown) if shown.is_archive else _text(request, shown)
    except UserError as error:
        context["error"] = error
    return render(request, "files/document.html", context)


def _members(archive: Document) -> dict[str, Any]:
    members = preview.first_members(archive)
    return {"members": members[: preview.MEMBERS_SHOWN], "more_members": len(members) > preview.MEMBERS_SHOWN}


def _text(request: Request, shown: Document) -> dict[str, Any]:
    text = preview.Preview(read_isolated(store.read(shown.file)))
    page = page_of(request, text.pages, 1)
    return {"preview": text, "page": page, "parts": list(text.parts(page[0]))}


def _list(request: Request, tree: Tree, where: Q, context: dict[str, Any], only: Q | None = None) -> HttpResponse:
    """`only` narrows the documents and leaves out the folders."""
    in_trash = context["view"] == "trash"
    where = Q(where, *(Q(name__icontains=word) for word in query_of(request).split()), owner=request.user)
    sort = request.GET.get("sort", "")
    sort = sort if sort.removeprefix("-") in listing.SORTS else "-date" if in_trash else "name"
    folders = Folder.objects.none() if only else Folder.objects.filter(where)
    documents = Document.objects.filter(where & (only or Q()))
    page = page_of(request, listing.Listing(folders, documents, sort, date="trashed" if in_trash else "created"), ROWS)
    checks = listing.latest_checks(page)
    rows = [
        listing.Row(
            item,
            checks.get(item.pk) if isinstance(item, Document) else None,
            tree.path(item.former_parent_id if in_trash else item.parent_id) or gettext("My files"),
        )
        for item in page
    ]
    context |= {"page": page, "rows": rows, "sort": sort, "usage": quotas.usage(request.user)}
    return render(request, "files/list.html", context)


def _crumbs(tree: Tree, folder: int | None) -> list[tuple[int, str]]:
    return [(pk, tree.names[pk]) for pk in tree.lineage(folder)]
