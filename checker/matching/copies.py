"""This host's copies of the site's models. They are derived from the file store, and fetched again when damaged."""

import shutil
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from django.conf import settings
from filelock import FileLock

from checker.matching.archive import unpack
from checker.models import TrainedModel
from files import store
from files.errors import UserError
from models_ml.encoders import ModelError

T = TypeVar("T")

# A fresh copy that will not load is not damaged, and fetching it over and over would not help.
_fetched: set["ModelCopy"] = set()


@dataclass(frozen=True)
class ModelCopy:
    """A registered model, or without a `file` one that is named by its folder or its place on the hub.

    It never queries the database, so any thread may load it.
    """

    name: str
    file: str = ""

    @classmethod
    def of(cls, model: TrainedModel | None) -> Self:
        return cls(model.name, model.file) if model and model.file else cls(settings.MODEL)

    @property
    def label(self) -> str:
        """For users, who are not told the server's paths."""
        path = Path(self.name)
        return path.name if path.is_absolute() and not self.file else self.name

    @property
    def cache(self) -> Path:
        """For its exports. A registered model's lie with its copy, and go when that goes."""
        return _root() / _folder_name(self.file) if self.file else Path(settings.MODEL_CACHE)

    def location(self) -> str:
        """What `load_encoder` takes."""
        if not self.file:
            return self.name
        folder = self.cache / "model"
        if not folder.is_dir():
            self.cache.mkdir(parents=True, exist_ok=True)
            with FileLock(self.cache / "lock"):
                if not folder.is_dir():
                    self._fetch(folder)
        return str(folder)

    def load(self, loader: Callable[..., T], device: str) -> T:
        """`loader` is `load_encoder` or `load_reranker`."""
        if self.file and self not in _fetched and (self.cache / "model").is_dir():
            try:
                return loader(self.location(), self.cache, device=device)
            except ModelError:
                with FileLock(self.cache / "lock"):
                    shutil.rmtree(self.cache / "model", ignore_errors=True)
        return loader(self.location(), self.cache, device=device)

    def _fetch(self, folder: Path) -> None:
        for left in self.cache.glob("partial-*"):
            shutil.rmtree(left, ignore_errors=True)
        try:
            with tempfile.TemporaryDirectory(prefix="partial-", dir=self.cache) as draft:
                with store.open_file(self.file) as file:
                    unpack(file, Path(draft, "model"))
                Path(draft, "model").rename(folder)
                _fetched.add(self)
        except UserError as error:
            raise ModelError(f"{self.name}: {error}") from error


def remove_copies(*, keep: Collection[str]) -> None:
    """Remove this host's copy of every model but those with these store keys."""
    kept = {_folder_name(file) for file in keep}
    for folder in _root().glob("*"):
        if folder.name not in kept:
            shutil.rmtree(folder, ignore_errors=True)


def _root() -> Path:
    return Path(settings.CACHE_DIR) / "models"


def _folder_name(file: str) -> str:
    return file.replace("/", "")
