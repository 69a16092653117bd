"""Users from a class list: upload it, look over what was read, confirm."""

from dataclasses import astuple
from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from checker.roles import administrators_only
from files.errors import UserError
from files.web import Request, explain
from plagiarism_site.accounts.class_lists import ClassList, Person, read_class_list
from plagiarism_site.accounts.enrolment import Conflict, enrol, plan
from plagiarism_site.accounts.forms import ClassListForm
from plagiarism_site.accounts.spreadsheets import MAX_BYTES
from plagiarism_site.accounts.views.handover import handover_page

SHOWN = 200


@administrators_only
def upload_list(request: Request) -> HttpResponse:
    form = ClassListForm(request.POST or None, request.FILES or None)
    problems: list[str] = []
    if form.is_valid():
        try:
            found = read_class_list(form.cleaned_data["file"].read(MAX_BYTES + 1))
        except UserError as error:
            form.add_error("file", explain(error))
        else:
            planned = plan(found.people)
            if not (problems := found.problems + planned.problems):
                context = _preview(found, form) | {"new": len(planned.new), "known": len(planned.known)}
                return render(request, "accounts/list_preview.html", context)
    context = {"form": form, "problems": problems[:SHOWN], "problem_count": len(problems)}
    return render(request, "accounts/list_upload.html", context, status=400 if problems or form.errors else 200)


@administrators_only
@require_POST
def confirm_list(request: Request) -> HttpResponse:
    try:
        rows, role, group = signing.loads(request.POST.get("list", ""), salt=__name__, max_age=24 * 3600)
        handover = enrol([Person(*row) for row in rows], role=role, group=group, by=request.user)
    except (signing.BadSignature, Conflict):
        messages.error(request, _("The list is out of date, and no account was made. Upload it again."))
        return redirect("admin_class_list")
    if not handover:
        messages.success(request, _("Everyone on the list already had an account, and is now in the list's groups."))
        return redirect("admin_groups")
    heading = _("Accounts made: %(count)s") % {"count": len(handover)}
    return handover_page(request, handover, heading=heading, back=reverse("admin_users"))


def _preview(found: ClassList, form: ClassListForm) -> dict[str, Any]:
    role, group = form.cleaned_data["role"], form.cleaned_data["group"]
    lengths = {len(person.username) for person in found.people if person.username.isdecimal()}
    return {
        "people": found.people[:SHOWN],
        "more": max(0, len(found.people) - SHOWN),
        "skipped": found.skipped[:SHOWN],
        "uneven": len(lengths) > 1,
        "group": group,
        "list": signing.dumps([list(map(astuple, found.people)), role, group], salt=__name__, compress=True),
    }
