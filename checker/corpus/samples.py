"""The sample library, for trying a new site."""

from django.contrib.auth.models import User
from django.utils import translation

from checker.corpus.libraries import record_added
from checker.corpus.sources import add_texts, new_source
from checker.models import Library
from checker.permissions import checkable_libraries
from files.assets import ASSETS
from files.errors import gettext_noop

FOLDER = ASSETS / "fixtures" / "samples" / "library"
NAME = gettext_noop("Sample library")


def sample_library() -> Library | None:
    """It bears its name in the language of whoever loaded it."""
    with translation.override("zh-hans"):
        names = [NAME, translation.gettext(NAME)]
    return Library.objects.filter(owner=None, name__in=names).first()


def samples_loaded(user: User) -> bool:
    """True if the user can check the sample paper against them."""
    library = sample_library()
    return library is not None and library.sources.filter(library__in=checkable_libraries(user)).exists()


def load_samples(*, by: User) -> Library:
    """Loading them again adds only those that have been deleted since."""
    library = sample_library() or Library.objects.get_or_create(owner=None, name=translation.gettext(NAME))[0]
    texts = {path.name: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.txt"))}
    sources = [
        (new_source(library, name, text.encode(), title=text.partition("\n")[0]), text) for name, text in texts.items()
    ]
    record_added(library, add_texts(library, sources), by=by)
    return library
