"""The API's one error format."""

from collections.abc import Sequence

from django.http import HttpRequest, JsonResponse

from files.errors import UserError

PREFIX = "/api/v1/"
CODES = {
    400: "bad_request",
    401: "unauthorised",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    411: "length_required",
    413: "too_large",
    422: "invalid",
    429: "too_many_requests",
    500: "server_error",
    503: "unavailable",
}


class Conflict(UserError):
    """The request is sound, but not for things as they stand."""


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith(PREFIX) and request.path_info != f"{PREFIX}docs"


def error_response(status: int, message: str, fields: Sequence[dict[str, str]] = ()) -> JsonResponse:
    error = {"code": CODES.get(status, "error"), "message": message, "fields": list(fields)}
    response = JsonResponse({"error": error}, status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response
