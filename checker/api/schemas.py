"""What the API's routes share: kinds of value, paging, and the descriptions of errors and downloads."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field

from checker.api.errors import CODES

Item = TypeVar("Item")

# PostgreSQL stores no NUL, and JavaScript counts no higher.
NO_NUL = r"^[^\x00]*$"
FILLED = r"^[^\x00]*[^\x00\s][^\x00]*$"
Id = Annotated[int, Field(ge=1, le=2**53)]
Name = Annotated[str, Field(max_length=200, pattern=NO_NUL)]


class Body(BaseModel):
    """A misspelt field is refused, where ignoring it could check against the wrong libraries."""

    model_config = ConfigDict(extra="forbid", strict=True)

    def apply_to(self, row: object) -> None:
        """Set those of the row's fields that were sent."""
        for name, value in self.model_dump(exclude_unset=True).items():
            setattr(row, name, value.strip() if isinstance(value, str) else value)


class Out(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Listing(Schema):
    q: Name = Field("", description="Only those with this in their name.")
    limit: int = Field(50, ge=1, le=200)
    before: Id = Field(2**53, description="Only those with a lower id. `next` sets it.")


class Page(Out, Generic[Item]):
    count: int = Field(description="Of all pages together.")
    next: str | None = Field(description="The path of the next page.")
    items: list[Item]


def page(
    request: HttpRequest, listing: Listing, rows: QuerySet[Any], describe: Callable[[list[Any]], list[Any]] = list
) -> dict[str, Any]:
    """Newest first. It pages by id, so rows that come or go meanwhile cause no gap and no repeat."""
    found = list(rows.filter(pk__lt=listing.before).order_by("-pk")[: listing.limit + 1])
    following = None
    if len(found) > listing.limit:
        found.pop()
        query = request.GET.copy()
        query["before"] = str(found[-1].pk)
        following = f"{request.path}?{query.urlencode()}"
    whole = not following and "before" not in request.GET
    return {"count": len(found) if whole else rows.count(), "next": following, "items": describe(found)}


def download(media_type: str) -> dict[str, Any]:
    """The `openapi_extra` of a route that answers with a file."""
    content = {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {"responses": {200: {"description": "The file", "content": content}}}


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


_TEXT = {"type": "string"}
_ERROR = _object(
    code=_TEXT | {"enum": list(CODES.values())},
    message=_TEXT,
    fields={"type": "array", "items": _object(field=_TEXT, message=_TEXT)},
)
ERROR_RESPONSE = {"description": "An error", "content": {"application/json": {"schema": _object(error=_ERROR)}}}
