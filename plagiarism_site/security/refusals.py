"""Error responses, each in the form that its asker reads: a page, an upload's script or an API client."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from checker.api.errors import error_response, is_api
from checker.jobs.runner import DISK_FULL, as_user_error
from checker.throttle import Throttled
from files.web import explain, wants_json

HEADINGS = {
    400: gettext_lazy("The request could not be understood"),
    403: gettext_lazy("The request was refused"),
    404: gettext_lazy("Page not found"),
    413: gettext_lazy("Too much at once"),
    429: gettext_lazy("Please wait a little"),
    500: gettext_lazy("Something went wrong"),
    503: gettext_lazy("The site is unavailable for now"),
}


def refuse(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if is_api(request):
        return error_response(status, message)
    if wants_json(request):
        return JsonResponse({"errors": [message]}, status=status)
    context = {"status": status, "heading": HEADINGS.get(status, HEADINGS[400]), "message": message}
    if status >= 500:
        # Without the request, whose user would be sought in a database that may be what failed.
        return HttpResponse(render_to_string("error.html", context), status=status)
    return render(request, "error.html", context, status=status)


def too_often(request: HttpRequest, error: Throttled) -> HttpResponse:
    response = refuse(request, 429, explain(error))
    response["Retry-After"] = error.seconds
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = _("The site does not know this address as its own. An administrator sets it in DUIZHAO_SITE_URL.")
        return refuse(request, 400, message)
    if isinstance(exception, TooManyFilesSent | TooManyFieldsSent):
        return refuse(request, 413, _("Too many files or items were sent at once. Send fewer, or put them in a zip."))
    if isinstance(exception, RequestDataTooBig):
        return refuse(request, 413, _("The text is too long to be sent at once. Split it into parts."))
    return refuse(request, 400, _("Go back, reload the page and try again."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, _("Your account may not do this."))


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refuse(request, 404, _("There is nothing at this address, or it belongs to somebody else."))


def server_error(request: HttpRequest) -> HttpResponse:
    fault = sys.exception()
    if isinstance(fault, Exception) and as_user_error(fault).template == DISK_FULL:
        return refuse(request, 503, _(DISK_FULL))
    if isinstance(fault, OperationalError | InterfaceError):
        return refuse(request, 503, _("The site's database is not answering. Try again in a moment."))
    return refuse(request, 500, _("The fault is the site's. Try again, and tell an administrator if it goes on."))


def forgery(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(("Origin", "Referer")):
        message = _(
            "The form came from an address that the site does not know as its own. "
            "An administrator sets it in DUIZHAO_SITE_URL."
        )
    else:
        message = _("The page was out of date, or cookies are blocked. Go back, reload it and try again.")
    return refuse(request, 403, message)
