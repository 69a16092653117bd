"""What the routes that start checks share."""

from collections.abc import Collection
from typing import Annotated, Any, Literal

from django.contrib.auth.models import User
from django.db.models import Max
from pydantic import BaseModel, BeforeValidator, Field

from checker.api.receipts import Attempt
from checker.api.schemas import Id, Name
from checker.checks.submit import Options
from checker.matching.in_use import in_force
from checker.models import Change, Policy, Source
from checker.permissions import checkable_libraries
from files.errors import UserError, gettext_noop
from files.models import Document
from files.web import Request

NO_LIBRARY = gettext_noop("There is no library %(id)s that you may check against.")
NO_FILE = gettext_noop("You have no file %(id)s.")

Sensitivity = Literal["loose", "standard", "strict"]


def _split(values: Any) -> Any:
    return [part for value in values for part in value.split(",")] if isinstance(values, list) else values


# A form gives a list by repeating the field, or with commas.
FormIds = Annotated[list[Id], BeforeValidator(_split), Field(max_length=5000)]
ALL_LIBRARIES = "By default, all that you may check against."


class Settings(BaseModel):
    name: Name = ""
    libraries: FormIds = Field([], description=ALL_LIBRARIES)
    sensitivity: Sensitivity = "standard"


def libraries_for(user: User, wanted: Collection[int]) -> list[int]:
    allowed = set(checkable_libraries(user).values_list("pk", flat=True))
    for missing in set(wanted) - allowed:
        raise UserError(NO_LIBRARY, id=missing)
    return sorted(set(wanted) or allowed)


def files_for(user: User, wanted: Collection[int]) -> list[Document]:
    found = list(Document.objects.filter(owner=user, trashed=None, pk__in=wanted).order_by("pk"))
    for missing in set(wanted) - {document.pk for document in found}:
        raise UserError(NO_FILE, id=missing)
    return found


def attempt_at(request: Request, sent: BaseModel, options: Options) -> Attempt:
    """The same document, sent again after the corpus or the settings have changed, is no retry."""
    corpus = [model.objects.aggregate(last=Max("pk"))["last"] for model in (Change, Source)]
    rollout = in_force()
    circumstances = [corpus, options.libraries, Policy.current().sections, rollout and rollout.pk]
    return Attempt(request, sent.model_dump(), circumstances)
