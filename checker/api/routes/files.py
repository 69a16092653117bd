from datetime import datetime
from typing import Annotated, Any

from django.db import IntegrityError, transaction
from django.http import HttpResponse, HttpResponseBase
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import BaseModel, Field

from checker.api.receipts import KEY_HEADER, Attempt
from checker.api.schemas import FILLED, NO_NUL, Body, Id, Listing, Out, Page, download, page
from files import downloads, services, trash
from files.models import Document, Folder, Item
from files.names import MAX_NAME
from files.selection import Selection, document_of, folder_of
from files.web import Request

router = Router(tags=["files"])

ItemName = Annotated[str, Field(max_length=MAX_NAME, pattern=FILLED)]
Parent = Annotated[Id | None, Field(description="The folder that it is in. Null is the top.")]


class FolderOut(Out):
    id: int
    name: str
    folder: int | None = Field(validation_alias="parent_id", description="The folder that it is in. Null is the top.")
    created: datetime


class FileOut(FolderOut):
    size: int
    favourite: bool


class ItemListing(Listing):
    folder: int = Field(-1, ge=-1, le=2**53, description="Only those in this folder. 0 is the top, -1 anywhere.")


class NewFile(BaseModel):
    folder: Parent = None
    path: str = Field(
        "", max_length=4000, pattern=NO_NUL, description="Such as `class 1/essay.docx`. Folders are made."
    )


class NewFolder(Body):
    name: ItemName
    folder: Parent = None


class FolderChange(Body):
    name: ItemName = ""
    folder: Parent = None


class FileChange(FolderChange):
    favourite: bool = False


@router.get("/files", response=Page[FileOut])
def list_files(request: Request, listing: Query[ItemListing]) -> dict[str, Any]:
    return _listed(request, Document, listing)


@router.post("/files", response={201: FileOut}, openapi_extra=KEY_HEADER)
def upload_file(request: Request, response: HttpResponse, file: File[UploadedFile], form: Form[NewFile]) -> Document:
    """Nothing is replaced: a name that is taken is numbered."""
    attempt = Attempt(request, form.model_dump())

    def keep() -> Document:
        path = form.path or file.name or ""
        return services.upload(owner=request.user, parent=_parent(request, form.folder), path=path, file=file)

    def keep_and_sign() -> None:
        # Signed afterwards, since a transaction around the upload would hold SQLite's lock while it is stored.
        kept = Selection.of(keep())
        try:
            with transaction.atomic():
                attempt.sign(kept.documents[0].pk)
        except IntegrityError:
            trash.discard(kept)
            trash.erase(kept)
            raise

    live = Document.objects.filter(owner=request.user, trashed=None)
    return attempt.run(keep_and_sign, response, live, live) if attempt.keyed else keep()


@router.get("/files/{int:id}", response=FileOut)
def show_file(request: Request, id: int) -> Document:
    return document_of(request.user, id)


@router.get("/files/{int:id}/content", openapi_extra=download("application/octet-stream"))
def download_file(request: Request, id: int) -> HttpResponseBase:
    return downloads.download(Selection.of(document_of(request.user, id)))


@router.patch("/files/{int:id}", response=FileOut, summary="Rename, move or favour a file")
@transaction.atomic
def change_file(request: Request, id: int, body: FileChange) -> Document:
    """Fields that are left out stay as they are."""
    document = document_of(request.user, id)
    _change(request, document, body)
    if "favourite" in body.model_fields_set:
        services.set_favourite(document, body.favourite)
    return document


@router.delete("/files/{int:id}", response={204: None}, summary="Move a file to the trash")
def delete_file(request: Request, id: int, forever: bool = False) -> None:
    """With `forever` it is erased at once, and frees its share of the quota."""
    _delete(document_of(request.user, id), forever)


@router.get("/folders", response=Page[FolderOut])
def list_folders(request: Request, listing: Query[ItemListing]) -> dict[str, Any]:
    return _listed(request, Folder, listing)


@router.post("/folders", response={201: FolderOut})
def create_folder(request: Request, body: NewFolder) -> Folder:
    return services.create_folder(owner=request.user, parent=_parent(request, body.folder), name=body.name)


@router.patch("/folders/{int:id}", response=FolderOut, summary="Rename or move a folder")
@transaction.atomic
def change_folder(request: Request, id: int, body: FolderChange) -> Folder:
    folder = folder_of(request.user, id)
    _change(request, folder, body)
    return folder


@router.delete("/folders/{int:id}", response={204: None}, summary="Move a folder to the trash, with all in it")
def delete_folder(request: Request, id: int, forever: bool = False) -> None:
    _delete(folder_of(request.user, id), forever)


def _listed(request: Request, model: type[Item], listing: ItemListing) -> dict[str, Any]:
    rows = model._default_manager.filter(owner=request.user, trashed=None, name__icontains=listing.q)
    return page(request, listing, rows if listing.folder < 0 else rows.filter(parent=_parent(request, listing.folder)))


def _parent(request: Request, pk: int | None) -> Folder | None:
    return folder_of(request.user, pk) if pk else None


def _change(request: Request, item: Item, body: FolderChange) -> None:
    if "folder" in body.model_fields_set:
        services.move(Selection.of(item), _parent(request, body.folder))
    if body.name:
        services.rename(item, body.name)
    item.refresh_from_db()


def _delete(item: Item, forever: bool) -> None:
    trash.discard(Selection.of(item))
    if forever:
        trash.erase(Selection.of(item))
