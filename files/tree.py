"""A user's folders, fetched in one query."""

from collections import defaultdict
from collections.abc import Iterable

from django.contrib.auth.models import User

from files.models import Folder

MAX_DEPTH = 20
MAX_FOLDERS = 20_000


class Tree:
    def __init__(self, user: User) -> None:
        self._parents: dict[int, int | None] = {}
        self._children: dict[int | None, list[int]] = defaultdict(list)
        self.names: dict[int, str] = {}
        self.trashed: set[int] = set()
        rows = Folder.objects.filter(owner=user).order_by("sort_key", "pk")
        for pk, parent, name, trashed in rows.values_list("pk", "parent", "name", "trashed"):
            self._parents[pk], self.names[pk] = parent, name
            self._children[parent].append(pk)
            if trashed:
                self.trashed.add(pk)

    def lineage(self, folder: int | None) -> list[int]:
        """From the top down to the folder itself."""
        line = []
        while folder is not None:
            line.append(folder)
            folder = self._parents.get(folder)
        return line[::-1]

    def path(self, folder: int | None) -> str:
        return " / ".join(self.names.get(pk, "") for pk in self.lineage(folder))

    def within(self, folders: Iterable[int]) -> list[int]:
        """The folders and all below them, each before its own."""
        found, waiting = [], list(folders)[::-1]
        while waiting:
            found.append(waiting.pop())
            waiting += self._children[found[-1]][::-1]
        return found

    def live(self) -> list[int]:
        return self.within(pk for pk in self._children[None] if pk not in self.trashed)

    def height(self, folder: int) -> int:
        """How many levels the folder and those below it take."""
        return 1 + max(map(self.height, self._children[folder]), default=0)

    def attach(self, folder: int, parent: int | None) -> None:
        """Follow a folder's return from the trash."""
        self.trashed.difference_update(self.within([folder]))
        self._children[None].remove(folder)
        self._children[parent].append(folder)
        self._parents[folder] = parent
