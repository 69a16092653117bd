"""Starting a check."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from checker.checks import submit
from checker.checks.forms import BatchForm, CompareForm, OptionsForm, PasteForm, UploadForm
from checker.corpus.samples import samples_loaded
from checker.models import Check, Source
from checker.permissions import checkable_libraries, visible_checks
from files.assets import ASSETS
from files.errors import UserError
from files.selection import documents_in
from files.web import Request, done, explain, form_page, ids_of


def upload(request: Request) -> HttpResponse:
    form = UploadForm(request.user, *_sent(request))
    return _check_page(request, form, "upload", lambda: submit.uploaded(form.cleaned_data["files"]))


def paste(request: Request) -> HttpResponse:
    form = PasteForm(request.user, *_sent(request))

    def works() -> Iterable[submit.Work]:
        return [submit.pasted(form.cleaned_data["text"], form.cleaned_data["name"])]

    return _check_page(request, form, "paste", works)


def from_files(request: Request) -> HttpResponse:
    """Shows the options for a selection from the file manager; the check starts when those come back."""
    sent = request.POST or request.GET
    documents = documents_in(request.user, ids_of(sent, "documents"), ids_of(sent, "folders"))
    if not documents:
        messages.warning(request, gettext("Select at least one of your files to check."))
        return redirect("files")

    def works() -> Iterable[submit.Work]:
        for path, document in documents:
            folder = path.removesuffix(document.name)
            yield from (replace(work, name=folder + work.name) for work in submit.kept([document]))

    form = BatchForm(request.user, *(_sent(request) if "sensitivity" in request.POST else ()))
    selection = [(name, value) for name in ("documents", "folders") for value in ids_of(sent, name)]
    return _check_page(request, form, "kept", works, paths=[path for path, _ in documents], selection=selection)


def compare(request: Request) -> HttpResponse:
    form = CompareForm(*_sent(request))

    def side(which: str) -> submit.Work:
        file = form.cleaned_data[f"{which}_file"]
        if file:
            return submit.Work(*submit.only_one(submit.uploaded([file])))
        return submit.pasted(form.cleaned_data[f"{which}_text"])

    def start() -> Check:
        sensitivity = form.cleaned_data["sensitivity"]
        return submit.submit_comparison(
            owner=request.user, work=side("first"), other=side("second"), sensitivity=sensitivity
        )

    return _page(request, form, "checks/compare.html", start, {})


@require_POST
def sample(request: Request) -> HttpResponse:
    libraries = list(checkable_libraries(request.user).values_list("pk", flat=True))
    work = submit.Work(gettext("Sample paper.txt"), (ASSETS / "fixtures" / "samples" / "paper.txt").read_bytes())
    try:
        return redirect(submit.submit(owner=request.user, works=[work], options=submit.Options(libraries))[0])
    except UserError as error:
        messages.error(request, explain(error))
        return redirect("home")


def _check_page(
    request: Request, form: OptionsForm, mode: str, works: Callable[[], Iterable[submit.Work]], **context: Any
) -> HttpResponse:
    def start() -> Check:
        name = form.cleaned_data["name"]
        return submit.submit(owner=request.user, works=works(), options=form.options(), name=name)[0]

    context |= {
        "mode": mode,
        "empty_corpus": not Source.objects.filter(library__in=form.allowed).exclude(state="failed").exists(),
        "offer_sample": samples_loaded(request.user) and not visible_checks(request.user).exists(),
    }
    return _page(request, form, "checks/new.html", start, context)


def _page(
    request: Request, form: Form, template: str, start: Callable[[], Check], context: dict[str, Any]
) -> HttpResponse:
    if form.is_valid():
        try:
            check = start()
        except UserError as error:
            form.add_error(None, explain(error))
        else:
            return done(request, (check.batch or check).get_absolute_url())
    return form_page(request, form, template, context | {"nav_path": "/"})


def _sent(request: Request) -> tuple[Any, ...]:
    return (request.POST, request.FILES) if request.method == "POST" else ()
