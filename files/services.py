"""Changes to a user's files. A clashing name is numbered, or refused if the user typed it. Nothing is replaced."""

from collections.abc import Iterable
from typing import IO, Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import Q

from files import names, quotas, store
from files.errors import UserError, gettext_noop
from files.models import Document, Folder, Item
from files.readers import archives, limits, refusals
from files.selection import Selection
from files.tree import MAX_DEPTH, MAX_FOLDERS, Tree

NAME_TAKEN = gettext_noop("There is already something named “%(name)s” in this folder. Choose another name.")
GONE = gettext_noop("The file or folder has been deleted in the meantime.")
INTO_ITSELF = gettext_noop("A folder cannot be moved into itself.")
TOO_DEEP = gettext_noop("Folders can be nested at most %(most)s deep.")
TOO_MANY_FOLDERS = gettext_noop("You can have at most %(most)s folders. Delete some and empty the trash.")
OVER_QUOTA = gettext_noop(
    "There is no room for this file in your %(megabytes)s MB. "
    "Delete files and empty the trash, or ask an administrator for more."
)


def upload(*, owner: User, parent: Folder | None, path: str, file: IO[Any]) -> Document:
    """Keep a file. The folders in `path`, as in `张三/作业.docx`, are made as needed or joined if they exist."""
    folders, name = [names.clean(part) for part in archives.path_parts(path)[:-1]], name_in(path)
    content = File(file)
    if not (size := file.seek(0, 2)):
        raise refusals.empty()
    is_archive = archives.is_archive(file)
    if size > limits.MAX_DOCUMENT_BYTES and not is_archive:
        raise refusals.too_large()
    _check_room(owner, size)
    file.seek(0)
    # The bytes are stored first, so that no lock is held meanwhile.
    with store.saving() as save:
        document = Document(owner=owner, file=save(content), size=size, is_archive=is_archive)
        with quotas.changing_files_of(owner):
            _check_live(parent)
            _check_room(owner, size)
            for folder in folders:
                parent = _folder_named(owner, parent, folder)
            _place(document, parent, _taken_in(owner, parent, _near(name)).claim(name)).save()
    return document


def name_in(path: str) -> str:
    """The name that an upload with this path gets, unless it is taken."""
    return names.clean((archives.path_parts(path) or [""])[-1])


def create_folder(*, owner: User, parent: Folder | None, name: str) -> Folder:
    name = names.clean(name)
    with quotas.changing_files_of(owner):
        _check_live(parent)
        if name in _taken_in(owner, parent):
            raise UserError(NAME_TAKEN, name=name)
        return _new_folder(owner, parent, name)


def rename(item: Item, name: str) -> None:
    name = names.clean(name)
    with quotas.changing_files_of(item.owner):
        _check_live(item)
        item.refresh_from_db()
        if name.casefold() != item.name.casefold() and name in _taken_in(item.owner, item.parent):
            raise UserError(NAME_TAKEN, name=name)
        _place(item, item.parent, name).save(update_fields=["name", "sort_key"])


def move(selection: Selection, destination: Folder | None) -> list[Item]:
    """Gives the items that had to be numbered."""
    with quotas.changing_files_of(selection.owner):
        _check_live(destination)
        tree = Tree(selection.owner)
        selection = selection.current().outermost(tree)
        lineage = tree.lineage(destination.pk if destination else None)
        for folder in selection.folders:
            if folder.pk in lineage:
                raise UserError(INTO_ITSELF)
            if len(lineage) + tree.height(folder.pk) > MAX_DEPTH:
                raise UserError(TOO_DEEP, most=MAX_DEPTH)
        moving = [item for item in selection.items if item.parent_id != (destination.pk if destination else None)]
        return put(moving, selection.owner, destination)


def set_favourite(document: Document, favourite: bool) -> None:
    document.favourite = favourite
    document.save(update_fields=["favourite"])


def delete_all_of(user: User) -> None:
    """Remove a user's files for good, the trash too."""
    with transaction.atomic():
        store.delete(Document.objects.filter(owner=user).values_list("file", flat=True))
        Document.objects.filter(owner=user).delete()
        Folder.objects.filter(owner=user).delete()


def put(items: Iterable[Item], owner: User, parent: Folder | None) -> list[Item]:
    """Put items into a folder under free names, and give those that were numbered. The caller holds the lock."""
    taken, numbered = _taken_in(owner, parent), []
    for item in items:
        name = taken.claim(item.name)
        if name != item.name:
            numbered.append(item)
        _place(item, parent, name).save(update_fields=["parent", "name", "sort_key"])
    return numbered


def _taken_in(owner: User, parent: Folder | None, *narrowed: Q) -> names.Taken:
    here = Q(*narrowed, owner=owner, parent=parent, trashed=None)
    rows = (model.objects.filter(here).values_list("name", flat=True) for model in (Folder, Document))
    return names.Taken(name for found in rows for name in found)


def _near(name: str) -> Q:
    """The names that this one, numbered or not, can clash with: an upload must not read a whole large folder."""
    start = names.sort_key(name.rpartition(".")[0] or name)[:160]
    return Q(sort_key__gte=start, sort_key__lt=start + "g")


def _place(item: Item, parent: Folder | None, name: str) -> Item:
    item.parent, item.name, item.sort_key = parent, name, names.sort_key(name)
    return item


def _folder_named(owner: User, parent: Folder | None, name: str) -> Folder:
    """The folder of this name, made if need be. Where a document has the name, the folder's is numbered."""
    documents = Document.objects.filter(_near(name), owner=owner, parent=parent, trashed=None)
    name = names.Taken(documents.values_list("name", flat=True)).claim(name)
    folders = Folder.objects.filter(owner=owner, parent=parent, trashed=None, sort_key=names.sort_key(name))
    existing = next((folder for folder in folders if folder.name.casefold() == name.casefold()), None)
    return existing or _new_folder(owner, parent, name)


def _new_folder(owner: User, parent: Folder | None, name: str) -> Folder:
    if Folder.objects.filter(owner=owner).count() >= MAX_FOLDERS:
        raise UserError(TOO_MANY_FOLDERS, most=MAX_FOLDERS)
    depth, above = 1, parent
    while above:
        depth, above = depth + 1, Folder.objects.filter(folders=above).first()
    if depth > MAX_DEPTH:
        raise UserError(TOO_DEEP, most=MAX_DEPTH)
    folder = Folder(owner=owner)
    _place(folder, parent, name).save()
    return folder


def _check_live(item: Item | None) -> None:
    if item and not type(item)._default_manager.filter(pk=item.pk, trashed=None).exists():
        raise UserError(GONE)


def _check_room(owner: User, size: int) -> None:
    usage = quotas.usage(owner)
    if usage.used + size > usage.quota:
        raise UserError(OVER_QUOTA, megabytes=usage.quota // limits.MEGABYTE)
