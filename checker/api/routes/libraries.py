from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any, Literal

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import BaseModel, Field

from checker.api.routes.checks import Failure
from checker.api.schemas import FILLED, NO_NUL, Body, Listing, Name, Out, Page, page
from checker.corpus.libraries import remove_library, remove_sources, save_library, save_source, upload_sources
from checker.corpus.listing import find_sources, holdings
from checker.models import Library, Source
from checker.permissions import checkable_libraries, managed_libraries, readable_libraries
from checker.roles import is_administrator
from files.errors import UserError, gettext_noop
from files.web import Request

router = Router(tags=["libraries"])

NOT_ADMINISTRATOR = gettext_noop("Only an administrator can make a site library.")

LibraryName = Annotated[str, Field(max_length=200, pattern=FILLED)]
Description = Annotated[str, Field(max_length=2000, pattern=NO_NUL)]
Year = Annotated[int, Field(ge=1, le=9999)]
SourceState = Literal["waiting", "ready", "failed"]


class Holdings(Out):
    ready: int
    waiting: int
    failed: int
    characters: int


class LibraryOut(Out):
    id: int
    name: str
    description: str
    private: bool
    confidential: bool
    access: Literal["check", "read", "manage"] = Field(description="The most that you may do with it.")
    sources: Holdings
    created: datetime


class NewLibrary(Body):
    name: LibraryName
    description: Description = ""
    private: bool = Field(True, description="With false, an administrator makes one that all may check against.")


class LibraryChange(Body):
    name: LibraryName = ""
    description: Description = ""


class SourceOut(Out):
    id: int
    library: int = Field(validation_alias="library_id")
    name: str
    title: str
    author: str
    year: int | None
    state: SourceState
    error: Failure
    characters: int
    created: datetime


class SourceListing(Listing):
    state: SourceState | Literal[""] = ""


class SourceDetails(BaseModel):
    author: Name = ""
    year: Year | None = None


class SourceChange(Body):
    title: str = Field("", max_length=300, pattern=FILLED)
    author: Name = ""
    year: Year | None = None


class Added(Out):
    added: int = Field(description="Documents that are now waiting to be read, or have failed.")
    known: int = Field(description="Documents that the library had already.")


@router.get("/libraries", response=Page[LibraryOut])
def list_libraries(request: Request, listing: Query[Listing]) -> dict[str, Any]:
    """Those that you may check against."""
    rows = checkable_libraries(request.user).filter(name__icontains=listing.q)
    return page(request, listing, rows, lambda found: _described(request.user, found))


@router.post("/libraries", response={201: LibraryOut})
def create_library(request: Request, body: NewLibrary) -> dict[str, Any]:
    if not body.private and not is_administrator(request.user):
        raise UserError(NOT_ADMINISTRATOR)
    library = Library(
        name=body.name.strip(), description=body.description, owner=request.user if body.private else None
    )
    return _described(request.user, [save_library(library, by=request.user)])[0]


@router.get("/libraries/{int:id}", response=LibraryOut)
def show_library(request: Request, id: int) -> dict[str, Any]:
    return _described(request.user, [get_object_or_404(checkable_libraries(request.user), pk=id)])[0]


@router.patch("/libraries/{int:id}", response=LibraryOut)
def change_library(request: Request, id: int, body: LibraryChange) -> dict[str, Any]:
    """Fields that are left out stay as they are."""
    library = _managed(request, id)
    body.apply_to(library)
    return _described(request.user, [save_library(library, by=request.user)])[0]


@router.delete("/libraries/{int:id}", response={204: None})
def delete_library(request: Request, id: int) -> None:
    """With its sources. Reports that quote them still open."""
    remove_library(_managed(request, id), by=request.user)


@router.get("/libraries/{int:id}/sources", response=Page[SourceOut])
def list_sources(request: Request, id: int, listing: Query[SourceListing]) -> dict[str, Any]:
    """Needs the right to read the library. `q` also looks in titles, authors and years."""
    library = get_object_or_404(readable_libraries(request.user), pk=id)
    return page(request, listing, find_sources(library, listing.q, listing.state))


@router.post("/libraries/{int:id}/sources", response={202: Added})
def add_sources(request: Request, id: int, files: File[list[UploadedFile]], form: Form[SourceDetails]) -> Added:
    """Documents or zips. Sending the same file again adds nothing, so it is safe to retry."""
    added, known = upload_sources(_managed(request, id), files, by=request.user, **form.model_dump())
    return Added(added=added, known=known)


@router.get("/sources/{int:id}", response=SourceOut)
def show_source(request: Request, id: int) -> Source:
    return get_object_or_404(Source, library__in=readable_libraries(request.user), pk=id)


@router.patch("/sources/{int:id}", response=SourceOut)
def change_source(request: Request, id: int, body: SourceChange) -> Source:
    """Fields that are left out stay as they are."""
    source = _managed_source(request, id)
    body.apply_to(source)
    save_source(source, by=request.user)
    return source


@router.delete("/sources/{int:id}", response={204: None})
def delete_source(request: Request, id: int) -> None:
    remove_sources(_managed_source(request, id).library, Source.objects.filter(pk=id), by=request.user)


def _managed(request: Request, pk: int) -> Library:
    return get_object_or_404(managed_libraries(request.user), pk=pk)


def _managed_source(request: Request, pk: int) -> Source:
    return get_object_or_404(Source, library__in=managed_libraries(request.user), pk=pk)


def _described(user: User, libraries: list[Library]) -> list[dict[str, Any]]:
    held = holdings(libraries)
    access = dict.fromkeys(readable_libraries(user).values_list("pk", flat=True), "read")
    access |= dict.fromkeys(managed_libraries(user).values_list("pk", flat=True), "manage")
    return [
        vars(each)
        | {"private": bool(each.owner_id), "access": access.get(each.pk, "check"), "sources": asdict(held[each.pk])}
        for each in libraries
    ]
