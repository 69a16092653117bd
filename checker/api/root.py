"""The API as a whole: its routers, who may call them, and how failures are answered."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from checker.api.errors import PREFIX, Conflict, error_response
from checker.api.routes import batches, checks, files, libraries, me, reports
from checker.api.schemas import ERROR_RESPONSE
from checker.matching.api import router as matching
from checker.matching.served import Unavailable
from files.errors import UserError
from files.store import CANNOT_SAVE
from files.web import explain

DESCRIPTION = """Make a token on your account page, and send it as `Authorization: Bearer TOKEN`.

Submit a document, ask for its check until `state` is `done`, then fetch the report.
Lists come newest first; follow `next` for more. Messages are in the language of `Accept-Language`."""


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Any:
        # The `ApiTokens` middleware has looked it up already, for the rate limits.
        return request.user if request.user.is_authenticated else None


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return str(operation.view_func.__name__)

    def get_openapi_schema(self, **_: Any) -> Any:
        schema = super().get_openapi_schema(path_prefix=PREFIX)
        schema["components"]["responses"] = {"Error": ERROR_RESPONSE}
        error = {"$ref": "#/components/responses/Error"}
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"] |= {"4XX": error, "5XX": error}
        return schema


api = Api(title="Duizhao", version="1", description=DESCRIPTION, auth=Token(), docs_url=None)
for router in (checks.router, batches.router, reports.router, files.router, libraries.router, matching, me.router):
    api.add_router("", router)


@api.exception_handler(UserError)
def _refused(request: HttpRequest, error: Any) -> HttpResponse:
    ours = isinstance(error, Unavailable) or error.template == CANNOT_SAVE
    status = 503 if ours else 409 if isinstance(error, Conflict) else 400
    return error_response(status, explain(error))


@api.exception_handler(AuthenticationError)
def _unauthorised(request: HttpRequest, error: Any) -> HttpResponse:
    return error_response(401, gettext("Send a valid token as “Authorization: Bearer TOKEN”."))


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: Any) -> HttpResponse:
    fields = [{"field": _field(each["loc"]), "message": each["msg"]} for each in error.errors[:100]]
    return error_response(422, gettext("Some values are missing or not valid."), fields)


@api.exception_handler(HttpError)
def _unparsed(request: HttpRequest, error: Any) -> HttpResponse:
    return error_response(error.status_code, gettext("The body must be JSON, in UTF-8."))


@api.exception_handler(Http404)
def _left_to_the_site(request: HttpRequest, error: Any) -> HttpResponse:
    raise error


def _field(place: tuple[str | int, ...]) -> str:
    """Without where it was sent, and without the name that our own function gives a JSON body."""
    return ".".join(map(str, place[2:] if place[0] == "body" else place[1:]))


urlpatterns = [path(PREFIX.removeprefix("/"), api.urls)]
