from pathlib import PurePosixPath

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST, require_safe

from checker.corpus.forms import DetailsForm, UploadForm
from checker.corpus.libraries import remove_sources, save_source, source_label, upload_sources
from checker.corpus.listing import among, find_sources, holdings, unindexed
from checker.corpus.sources import source_texts
from checker.corpus.views.frame import frame, tell_added
from checker.jobs.kinds import READ
from checker.jobs.queue import unserved_queues
from checker.models import Library, Source
from checker.operations import erasure
from checker.permissions import managed_libraries, readable_libraries
from checker.roles import administrators_only
from files import audit
from files.errors import UserError
from files.web import Request, done, explain, form_page, ids_of, page_of, query_of
from files.zips import attachment

PAGE_CHARACTERS = 20_000


def _source(libraries: QuerySet[Library], pk: int) -> Source:
    return get_object_or_404(Source.objects.select_related("library", "account"), library__in=libraries, pk=pk)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0


@require_safe
def library(request: Request, pk: int) -> HttpResponse:
    library = get_object_or_404(readable_libraries(request.user), pk=pk)
    context = frame(request, library)
    state = request.GET.get("state", "") if context["manages"] else Source.State.READY
    page = page_of(request, find_sources(library, query_of(request), state))
    held, behind = holdings([library])[pk], unindexed(library)
    context |= {"page": page, "held": held, "state": state, "query": query_of(request)}
    if context["manages"]:
        indexing = behind.count()
        # The bar covers the upload that led here; reading is one half of it and indexing the other.
        steps = 2 * max(_number(request.GET.get("added", "")), held.waiting + indexing)
        context |= {
            "indexing": indexing,
            "indexing_ids": among(behind, page) if indexing else (),
            "steps": steps,
            "steps_done": steps - 2 * held.waiting - indexing,
            "no_worker": held.waiting and READ in unserved_queues(),
        }
    return render(request, "corpus/library.html", context)


def add_sources(request: Request, pk: int) -> HttpResponse:
    library = get_object_or_404(managed_libraries(request.user), pk=pk)
    form = UploadForm(request.POST if request.method == "POST" else None, request.FILES or None, library)
    if form.is_valid():
        try:
            added, known = upload_sources(library, form.cleaned_data["uploads"], by=request.user, **form.details())
        except UserError as error:
            form.add_error(None, explain(error))
        else:
            tell_added(request, added, known)
            return done(request, reverse("library", args=[pk], query={"added": added}))
    return form_page(request, form, "corpus/add.html", frame(request, library))


@require_POST
def delete_sources(request: Request, pk: int) -> HttpResponse:
    """Those that are ticked, or all that the list's search and filter found when it was shown."""
    library = get_object_or_404(managed_libraries(request.user), pk=pk)
    if newest := _number(request.POST.get("through", "")):
        chosen = find_sources(library, query_of(request), request.GET.get("state", "")).filter(pk__lte=newest)
    else:
        chosen = library.sources.filter(pk__in=ids_of(request.POST, "sources"))
    if removed := remove_sources(library, chosen, by=request.user):
        messages.success(request, ngettext("%(n)s source deleted.", "%(n)s sources deleted.", removed) % {"n": removed})
    else:
        messages.info(request, gettext("Tick the sources to delete."))
    return redirect(reverse("library", args=[pk], query=None if newest else request.GET))


@require_safe
def source(request: Request, pk: int) -> HttpResponse:
    source = _source(readable_libraries(request.user), pk)
    page = page_of(request, source_texts([pk]).get(pk, ""), PAGE_CHARACTERS)
    return render(request, "corpus/source.html", frame(request, source.library) | {"source": source, "page": page})


@require_safe
def download_source(request: Request, pk: int) -> HttpResponse:
    source = _source(readable_libraries(request.user), pk)
    if (text := source_texts([pk]).get(pk)) is None:
        raise Http404
    audit.record(request.user, "source.download", source_label(source))
    headers = attachment(f"{PurePosixPath(source.name).stem}.txt")
    return HttpResponse(text.encode(errors="replace"), content_type="text/plain; charset=utf-8", headers=headers)


def edit_source(request: Request, pk: int) -> HttpResponse:
    source = _source(managed_libraries(request.user), pk)
    form = DetailsForm(request.POST or None, None, source.library, source)
    if form.is_valid():
        for name, value in form.details().items():
            setattr(source, name, value)
        save_source(source, by=request.user)
        messages.success(request, gettext("Saved. New checks use these details; existing reports keep the old ones."))
        return redirect("source", pk)
    return form_page(request, form, "corpus/edit.html", frame(request, source.library) | {"source": source})


@administrators_only
@require_POST
def erase_source(request: Request, pk: int) -> HttpResponse:
    source = _source(managed_libraries(request.user), pk)
    erasure.erase_source(source, by=request.user)
    messages.success(request, gettext("The source has been erased, and its excerpts blanked in every report."))
    return redirect("library", source.library_id)
