"""The administrators' pages for models, and the page of a library's near-duplicates."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from checker.jobs.kinds import ENCODE, READ
from checker.jobs.queue import unserved_queues
from checker.matching import duplicates, registry, scores, trials
from checker.matching.forms import MergeForm, RegisterForm, ShareForm, TrialForm
from checker.matching.in_use import in_force
from checker.models import DuplicateScan, Feedback, Rollout, TrainedModel
from checker.permissions import managed_libraries
from checker.roles import administrators_only
from files.errors import UserError
from files.web import Request, View, done, explain, form_page, page_of

ROLLOUTS_SHOWN = 8
REGRESSION = 0.02
SCORE_NAMES = {"spearman": "Spearman", "auc": "AUC", "f1": "F1", "p@1": "P@1", "mrr": "MRR", "brier": "Brier"}
BAD_NUMBER = gettext_noop("Give a whole number within the range shown.")


def _in_use() -> Rollout:
    configured = registry.configured_model()
    return in_force() or Rollout(encoder=configured)


@administrators_only
def models(request: Request) -> HttpResponse:
    now = _in_use()
    rows = list(TrainedModel.objects.order_by("pk"))
    context = {
        "now": now,
        "models": rows,
        "preparing": any(model.state == TrainedModel.State.PREPARING for model in rows),
        "no_worker": ENCODE in unserved_queues(),
        "rollouts": Rollout.objects.select_related("encoder", "candidate", "reranker").order_by("-pk")[:ROLLOUTS_SHOWN],
        "distributions": scores.recent_distributions(),
        "libraries": managed_libraries(request.user).filter(owner=None).select_related("duplicate_scan"),
        "marks": Feedback.objects.count(),
    }
    return render(request, "matching/models.html", context)


@administrators_only
def register(request: Request) -> HttpResponse:
    form = RegisterForm(request.POST, request.FILES) if request.method == "POST" else RegisterForm()
    if form.is_valid():
        name, file, folder = (form.cleaned_data[field] for field in ("name", "file", "folder"))
        try:
            if file:
                model = registry.register_zip(user=request.user, file=file, name=name)
            else:
                model = registry.register_folder(user=request.user, folder=folder, name=name)
        except UserError as error:
            form.add_error(None, explain(error))
        else:
            return done(request, reverse("admin_model", args=[model.pk]))
    return form_page(request, form, "matching/register.html", {})


@administrators_only
def model(request: Request, pk: int) -> HttpResponse:
    now = _in_use()
    shown = get_object_or_404(TrainedModel, pk=pk)
    rows = list(shown.trials.select_related("subject", "baseline").defer("baseline_spans").order_by("-subject"))
    fall = now.encoder.measured.get("auc", 0) - shown.measured.get("auc", 1)
    context = {
        "now": now,
        "model": shown,
        "validation": [(SCORE_NAMES.get(name, name), score) for name, score in shown.scores.items()],
        "regression": shown.is_encoder and fall > REGRESSION,
        "no_worker": ENCODE in unserved_queues(),
        "trials": rows,
        "waiting": trials.pending(pk).count(),
        "summary": scores.summarise(rows),
        "trial_form": TrialForm(),
        "share_form": ShareForm(),
    }
    return render(request, "matching/model.html", context)


def _action(then: str) -> Callable[[Callable[..., str]], View]:
    """Make a view of a function that changes something and says so. It leads to the page `then`."""

    def decorate(act: Callable[..., str]) -> View:
        @require_POST
        @wraps(act)
        def view(request: Request, /, pk: int | None = None) -> HttpResponseBase:
            try:
                messages.success(request, act(request, pk))
            except UserError as error:
                messages.error(request, explain(error))
            return redirect(then) if then == "admin_models" else redirect(then, pk)

        return view

    return decorate


def _valid(form: BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise UserError(BAD_NUMBER)
    return form.cleaned_data


@administrators_only
@_action("admin_model")
def prepare(request: Request, pk: int) -> str:
    registry.prepare_again(get_object_or_404(TrainedModel, pk=pk, state=TrainedModel.State.FAILED))
    return _("A worker will prepare the model again.")


@administrators_only
@_action("admin_model")
def trial(request: Request, pk: int) -> str:
    trials.start_trial(
        user=request.user, model=get_object_or_404(TrainedModel, pk=pk), **_valid(TrialForm(request.POST))
    )
    return _("The trial has begun. Users see nothing of it.")


@administrators_only
@_action("admin_models")
def activate(request: Request, pk: int) -> str:
    share = _valid(ShareForm(request.POST)) if "share" in request.POST else {}
    registry.activate(user=request.user, model=get_object_or_404(TrainedModel, pk=pk), **share)
    return _("The model is now in use. Existing reports stay as they are.")


@administrators_only
@_action("admin_models")
def remove_reranker(request: Request, _pk: None) -> str:
    registry.remove_reranker(user=request.user)
    return _("Searches no longer use a cross-encoder.")


@administrators_only
@_action("admin_models")
def roll_back(request: Request, pk: int) -> str:
    registry.roll_back(user=request.user, rollout=pk)
    return _("The last change was rolled back.")


@administrators_only
@_action("admin_models")
def delete(request: Request, pk: int) -> str:
    registry.delete_model(user=request.user, model=get_object_or_404(TrainedModel, pk=pk))
    return _("The model was deleted.")


def library_duplicates(request: Request, pk: int) -> HttpResponse:
    library = get_object_or_404(managed_libraries(request.user), pk=pk)
    if request.method == "POST":
        duplicates.start_scan(library)
        return redirect("library_duplicates", pk)
    context = {
        "library": library,
        "scan": DuplicateScan.objects.filter(library=library).first(),
        "no_worker": READ in unserved_queues(),
        "page": page_of(request, duplicates.duplicates_of(library)),
    }
    return render(request, "matching/duplicates.html", context)


@_action("library_duplicates")
def merge(request: Request, pk: int) -> str:
    library = get_object_or_404(managed_libraries(request.user), pk=pk)
    kept = duplicates.merge(user=request.user, library=library, **_valid(MergeForm(request.POST)))
    return _("Merged into %(title)s.") % {"title": kept.title}
