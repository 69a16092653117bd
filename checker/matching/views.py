"""The matching service's pages. Texts are posted, so that they reach no log and no browser history."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from checker.matching import feedback
from checker.matching.forms import PairMarkForm, ResultMarkForm, SearchForm, SimilarityForm
from checker.matching.search import search_library
from checker.matching.served import Unavailable
from checker.matching.similarity import compare_texts
from files.errors import UserError
from files.web import Request, explain, wants_json


def similarity(request: Request) -> HttpResponse:
    form = SimilarityForm(request.POST or None)
    return _answer(request, form, "matching/similarity.html", lambda data: compare_texts(**data, with_probability=True))


def search(request: Request) -> HttpResponse:
    def ask(data: dict[str, Any]) -> object:
        return search_library(user=request.user, library=data["library"].pk, query=data["query"], k=data["k"])

    form = SearchForm(request.user, request.POST or None, initial={"library": request.GET.get("library")})
    return _answer(request, form, "matching/search.html", ask)


def _answer(request: Request, form: BaseForm, template: str, ask: Callable[[dict[str, Any]], object]) -> HttpResponse:
    reply, status = None, 400 if form.errors else 200
    if form.is_valid():
        try:
            reply = ask(form.cleaned_data)
        except UserError as error:
            form.add_error(None, explain(error))
            status = 503 if isinstance(error, Unavailable) else 400
    return render(request, template, {"form": form, "reply": reply}, status=status)


@require_POST
def mark_pair(request: Request) -> HttpResponse:
    def save(text_a: str, text_b: str, right: bool) -> None:
        feedback.mark_pair(user=request.user, text_a=text_a, text_b=text_b, similar=right)

    return _mark(request, PairMarkForm(request.POST), save, "similarity")


@require_POST
def mark_result(request: Request) -> HttpResponse:
    return _mark(request, ResultMarkForm(request.POST), partial(feedback.mark_result, user=request.user), "search")


def _mark(request: Request, form: BaseForm, save: Callable[..., None], page: str) -> HttpResponse:
    problem = "" if form.is_valid() else _("The mark could not be saved.")
    if not problem:
        try:
            save(**form.cleaned_data)
        except UserError as error:
            problem = explain(error)
    if wants_json(request):
        return JsonResponse({"problem": problem}, status=400 if problem else 200)
    messages.add_message(request, messages.ERROR if problem else messages.SUCCESS, problem or _("Your mark was saved."))
    return redirect(page)
