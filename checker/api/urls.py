"""Hands requests to the API, which is imported on first use: pydantic would slow the start of every command."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, re_path, resolve
from django.utils.translation import gettext
from django.views.decorators.common import no_append_slash
from django.views.decorators.csrf import csrf_exempt

from checker.api.errors import error_response

URLCONF = "checker.api.root"


@csrf_exempt
@login_not_required
@no_append_slash
def dispatch(request: HttpRequest) -> HttpResponse:
    match = resolve(request.path_info, URLCONF)
    response: HttpResponse = match.func(request, **match.kwargs)
    if response.status_code == 405:
        allowed = response["Allow"]
        response = error_response(405, gettext("This address takes only: %(methods)s") % {"methods": allowed})
        response["Allow"] = allowed
    return response


@login_not_required
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


urlpatterns = [
    path("api/v1/docs", docs, name="api_docs"),
    re_path(r"^api/v1/", dispatch, name="api"),
]
