"""Small things that every app's views share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Page, Paginator
from django.forms import BaseForm, FileField, FileInput
from django.forms.renderers import TemplatesSetting
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseRedirect,
    JsonResponse,
    QueryDict,
)
from django.shortcuts import render
from django.utils.translation import gettext

from files.errors import UserError

PAGE_SIZE = 50


class Request(HttpRequest):
    """The request of a signed-in user, which is all that `LoginRequiredMiddleware` lets through."""

    user: User


View = Callable[Concatenate[Request, ...], HttpResponseBase]


class FormRenderer(TemplatesSetting):
    form_template_name = "includes/form.html"
    field_template_name = "includes/field.html"


def only(allowed: Callable[[User], bool]) -> Callable[[View], View]:
    """Answer 404 to every user who fails the test."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, /, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not allowed(request.user):
                raise Http404
            return view(request, *args, **kwargs)

        return guarded

    return decorate


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))


def query_of(request: HttpRequest) -> str:
    """What the user typed into the page's search box."""
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


def ids_of(sent: QueryDict, name: str) -> list[int]:
    """The ids in a repeated field. Anything else in it names nothing."""
    values = sent.getlist(name)
    if not all(value.isdecimal() and len(value) < 19 for value in values):
        raise Http404
    return [int(value) for value in values]


def explain(error: UserError | dict[str, Any] | None) -> str:
    """A raised or a stored `UserError`, in the active language."""
    if not error:
        return ""
    stored = error.as_json() if isinstance(error, UserError) else error
    message = gettext(stored["template"])
    message = message % stored["values"] if stored["values"] else message
    return f"{stored['file']}: {message}" if "file" in stored else message


def wants_json(request: HttpRequest) -> bool:
    """True of a `data-upload` form that the page's script has sent."""
    return request.headers.get("Accept") == "application/json"


def done(request: HttpRequest, url: str) -> HttpResponse:
    """Send the user on after a `data-upload` form has succeeded."""
    return JsonResponse({"location": url}) if wants_json(request) else HttpResponseRedirect(url)


def form_page(request: HttpRequest, form: BaseForm, template: str, context: dict[str, Any]) -> HttpResponse:
    """Show a `data-upload` form's page, with its errors if it has any."""
    if form.errors and wants_json(request):
        errors = [
            f"{form[name].label}: {error}" if name in form.fields else error
            for name, messages in form.errors.items()
            for error in messages
        ]
        return JsonResponse({"errors": errors}, status=400)
    return render(request, template, {"form": form, **context}, status=400 if form.errors else 200)


class ManyFilesInput(FileInput):
    allow_multiple_selected = True


class ManyFilesField(FileField):
    """Cleans to a list. Empty files pass, so that each can get its own message while the rest go on."""

    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        if self.required and not data:
            raise ValidationError(self.error_messages["required"], code="required")
        return list(data or [])
