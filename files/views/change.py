"""Requests that change or fetch files. A selection comes as the fields `documents` and `folders`."""

from collections.abc import Callable
from functools import wraps
from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from files import downloads, services, trash
from files.errors import UserError, gettext_noop
from files.models import Item
from files.readers.archives import is_stray
from files.selection import Selection, document_of, folder_of, select
from files.tree import Tree
from files.web import Request, View, explain, ids_of, wants_json

NOTHING_SELECTED = gettext_noop("Select at least one file or folder first.")
shows_and_saves = require_http_methods(["GET", "HEAD", "POST"])


def _returning(view: Callable[..., HttpResponseBase | None]) -> View:
    """Unless the view answers, go back to the page that the request came from, with the cause of any failure."""

    @wraps(view)
    def wrapped(request: Request, /, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, **kwargs) or redirect(_back(request))
        except UserError as error:
            messages.error(request, explain(error))
            return redirect(_back(request))

    return wrapped


@require_POST
def upload(request: Request, pk: int | None = None) -> HttpResponse:
    """`paths` gives each file's path inside an uploaded folder, which a file's own name cannot carry."""
    parent = None if pk is None else folder_of(request.user, pk)
    files = request.FILES.getlist("files")
    saved, notes, errors = 0, [], []
    for file, given in zip_longest(files, request.POST.getlist("paths")[: len(files)]):
        if is_stray(path := given or file.name or ""):
            continue
        try:
            document = services.upload(owner=request.user, parent=parent, path=path, file=file)
        except UserError as error:
            errors.append(explain(error.about(path[-300:])))
            continue
        saved += 1
        if document.name != services.name_in(path):
            notes.append(_numbered(document))
    if wants_json(request):
        return JsonResponse({"saved": saved, "notes": notes, "errors": errors})
    for level, lines in ((messages.ERROR, errors), (messages.WARNING, notes)):
        if lines:
            messages.add_message(request, level, " ".join(lines))
    return redirect(parent or "files")


@shows_and_saves
def new_folder(request: Request, pk: int | None = None) -> HttpResponse:
    parent = None if pk is None else folder_of(request.user, pk)
    return _ask_name(
        request,
        gettext("New folder"),
        "",
        lambda name: services.create_folder(owner=request.user, parent=parent, name=name),
    )


@shows_and_saves
def rename_document(request: Request, pk: int) -> HttpResponse:
    return _rename(request, document_of(request.user, pk))


@shows_and_saves
def rename_folder(request: Request, pk: int) -> HttpResponse:
    return _rename(request, folder_of(request.user, pk))


@require_POST
def favourite(request: Request, pk: int) -> HttpResponse:
    services.set_favourite(document_of(request.user, pk), request.POST.get("favourite") == "yes")
    return HttpResponse(status=204) if wants_json(request) else redirect(_back(request))


@require_safe
@_returning
def download_document(request: Request, pk: int) -> HttpResponseBase:
    return downloads.download(Selection.of(document_of(request.user, pk)))


@require_POST
@_returning
def download(request: Request) -> HttpResponseBase:
    return downloads.download(_selection(request))


@require_POST
@_returning
def move(request: Request) -> HttpResponseBase:
    """Asks where to, and moves once the answer comes back. Folder 0 is the top."""
    selection = _selection(request)
    if not (chosen := ids_of(request.POST, "destination")):
        return _ask_destination(request, selection)
    destination = folder_of(request.user, chosen[0]) if chosen[0] else None
    count = len(selection.items)
    _report(
        request, ngettext("Moved %d item.", "Moved %d items.", count) % count, services.move(selection, destination)
    )
    return redirect(destination or "files")


@require_POST
@_returning
def discard(request: Request) -> None:
    trash.discard(selection := _selection(request))
    count = len(selection.items)
    _report(request, ngettext("Moved %d item to the trash.", "Moved %d items to the trash.", count) % count, [])


@require_POST
@_returning
def restore(request: Request) -> None:
    numbered = trash.restore(selection := _selection(request, trashed=True))
    count = len(selection.items)
    _report(request, ngettext("Restored %d item.", "Restored %d items.", count) % count, numbered)


@require_POST
@_returning
def erase(request: Request) -> None:
    trash.erase(selection := _selection(request, trashed=True))
    count = len(selection.items)
    _report(request, ngettext("Deleted %d item for good.", "Deleted %d items for good.", count) % count, [])


@require_POST
def empty_trash(request: Request) -> HttpResponse:
    trash.empty(request.user)
    messages.success(request, gettext("The trash has been emptied."))
    return redirect("trash")


def _selection(request: Request, *, trashed: bool = False) -> Selection:
    documents, folders = ids_of(request.POST, "documents"), ids_of(request.POST, "folders")
    if not (selection := select(request.user, documents, folders, trashed=trashed)).items:
        raise UserError(NOTHING_SELECTED)
    return selection


def _back(request: Request) -> str:
    address = request.POST.get("next") or request.GET.get("next", "")
    return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else reverse("files")


def _rename(request: Request, item: Item) -> HttpResponse:
    return _ask_name(request, gettext("Rename"), item.name, lambda name: services.rename(item, name))


def _ask_name(request: Request, title: str, name: str, save: Callable[[str], object]) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            save(name := request.POST.get("name", ""))
        except UserError as error:
            problem = explain(error)
        else:
            return JsonResponse({}) if wants_json(request) else redirect(_back(request))
    if wants_json(request):
        return JsonResponse({"errors": [problem]}, status=400)
    context = {"title": title, "name": name, "problem": problem, "next": _back(request)}
    return render(request, "files/name.html", context, status=400 if problem else 200)


def _ask_destination(request: Request, selection: Selection) -> HttpResponse:
    tree = Tree(request.user)
    excluded = set(tree.within(folder.pk for folder in selection.folders))
    places = [(pk, tree.names[pk], len(tree.lineage(pk))) for pk in tree.live() if pk not in excluded]
    return render(request, "files/move.html", {"selection": selection, "places": places, "next": _back(request)})


def _report(request: Request, outcome: str, numbered: list[Item]) -> None:
    messages.success(request, outcome)
    if numbered:
        messages.warning(request, " ".join(map(_numbered, numbered[:5])) + (" …" if numbered[5:] else ""))


def _numbered(item: Item) -> str:
    return gettext("A name was already taken, so one item is now called “%(name)s”.") % {"name": item.name}
