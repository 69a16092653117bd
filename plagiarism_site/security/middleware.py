"""Guards that need no word in any view."""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from checker.api.errors import is_api
from checker.api.tokens import bearer_of
from checker.throttle import READ_ONLY_METHODS, Throttled, count_change
from plagiarism_site.security.refusals import refuse, too_often

MEGABYTE = 2**20
ANONYMOUS_BODY_BYTES = MEGABYTE
# Where a POST queues work: the names of pages' URLs, and the API's paths.
SUBMISSIONS = {
    *("home", "paste", "compare", "check_files", "check_sample", "check_retry"),
    *("add_sources", "batch_to_library", "assignment_to_library", "library_duplicates"),
    *("hand_in", "upload_work", "name_authors", "assignment_cross_check", "assignment_settings"),
}
API_SUBMISSIONS = re.compile(r"/api/v1/(checks(/upload|/\d+/retry)?|batches|comparisons|libraries/\d+/sources)")
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class Headers(MiddlewareMixin):
    """Pages run only the site's own scripts, and no cache keeps a page or a download."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cross-Origin-Resource-Policy", "same-origin")
        add_never_cache_headers(response)
        return response


class ApiTokens(MiddlewareMixin):
    """The API knows users by their token alone. It ignores the session, so no other site can borrow that."""

    def process_request(self, request: HttpRequest) -> None:
        if is_api(request):
            request.user = bearer_of(request) or AnonymousUser()


class Limits(MiddlewareMixin):
    """Bounds on size and rate, applied before anything reads the body, which would spool it to disk."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        declared = request.META.get("CONTENT_LENGTH") or ""
        if not declared and "Transfer-Encoding" in request.headers:
            # Django would take the body for empty.
            return refuse(request, 411, _("Send the body with a Content-Length header."))
        size = int(declared) if declared.isdecimal() else 0
        if size > settings.MAX_UPLOAD_MB * MEGABYTE:
            message = _("At most %(most)s MB can be sent at once. Send the files in several parts.")
            return refuse(request, 413, message % {"most": settings.MAX_UPLOAD_MB})
        # The API looks at the token before the body, whereas the forgery check on pages reads the body first.
        if size > ANONYMOUS_BODY_BYTES and not is_api(request) and not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        return None

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        if request.method in READ_ONLY_METHODS or not isinstance(request.user, User):
            return None
        try:
            count_change(request.user, submission=is_submission(request))
        except Throttled as error:
            return too_often(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return too_often(request, error) if isinstance(error, Throttled) else None


def is_submission(request: HttpRequest) -> bool:
    name = request.resolver_match.url_name if request.resolver_match else None
    return request.method == "POST" and (name in SUBMISSIONS or bool(API_SUBMISSIONS.fullmatch(request.path_info)))
