"""What the library pages share."""

from typing import Any

from django.contrib import messages
from django.urls import reverse
from django.utils.translation import ngettext

from checker.models import Library
from checker.roles import is_administrator
from files.web import Request


def frame(request: Request, library: Library) -> dict[str, Any]:
    """An administrator finds a site library's pages in the admin panel."""
    panel = library.owner_id is None and is_administrator(request.user)
    index = reverse("admin_libraries" if panel else "libraries")
    return {
        "library": library,
        "manages": panel or library.owner_id == request.user.pk,
        "in_panel": panel,
        "base": "admin_base.html" if panel else "base.html",
        "index": index,
        "nav_path": index,
    }


def tell_added(request: Request, added: int, known: int) -> None:
    if added:
        messages.success(request, ngettext("%(n)s document added.", "%(n)s documents added.", added) % {"n": added})
    if known:
        text = ngettext(
            "%(n)s document was in the library already.", "%(n)s documents were in the library already.", known
        )
        messages.info(request, text % {"n": known})
