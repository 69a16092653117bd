"""Names of documents and folders: what is allowed, when two clash, and their order."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from files.errors import UserError, gettext_noop

MAX_NAME = 255
SORT_KEY_LENGTH = 240

BLANK = gettext_noop("Give a name.")
HAS_SLASH = gettext_noop("A name cannot contain / or \\.")
TOO_LONG = gettext_noop("A name can have at most %(most)s characters.")

# Control characters, and the marks that reverse the direction of text and so can fake an extension.
_UNSHOWN = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z\d]{1,8}$")


def clean(name: str) -> str:
    """The name as it is stored, or UserError."""
    name = _UNSHOWN.sub("", unicodedata.normalize("NFC", name)).strip()
    if not name.strip("."):
        raise UserError(BLANK)
    if "/" in name or "\\" in name:
        raise UserError(HAS_SLASH)
    if len(name) > MAX_NAME:
        raise UserError(TOO_LONG, most=MAX_NAME)
    return name


def sort_key(name: str) -> str:
    """Orders 2 before 10 and everyday Han characters by pinyin, as GB 18030 does, alike on every database."""
    padded = re.sub(r"[0-9]+", lambda digits: f"{len(digits[0]):02}{digits[0]}", name.casefold())
    return padded.encode("gb18030").hex()[:SORT_KEY_LENGTH]


class Taken:
    """The names in one folder. Case does not tell them apart, since it does not once they are downloaded."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name.casefold() for name in names}
        self._numbers: dict[str, count[int]] = {}

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._names

    def claim(self, name: str) -> str:
        """The name itself or, if that is taken, the first free one of "name (2).ext" and so on."""
        extension = found[0] if (found := _EXTENSION.search(name)) else ""
        stem, free = name.removesuffix(extension), name
        while free in self:
            ending = f" ({next(self._numbers.setdefault(name.casefold(), count(2)))}){extension}"
            free = (stem if "/" in stem else stem[: MAX_NAME - len(ending)]) + ending
        self._names.add(free.casefold())
        return free
