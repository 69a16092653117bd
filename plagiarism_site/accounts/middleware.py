from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from checker.api.errors import is_api

MUST_CHOOSE = "must_choose_password"


class OwnPasswordFirst(MiddlewareMixin):
    """Holds a user who signed in with an issued password at the page for choosing their own."""

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if is_api(request) or not getattr(view, "login_required", True) or not request.session.get(MUST_CHOOSE):
            return None
        name = request.resolver_match and request.resolver_match.url_name
        return None if name == "choose_password" else redirect("choose_password")
