"""The admin panel's pages for groups: classes and departments, to which libraries and assignments are opened."""

from django.contrib import messages
from django.contrib.auth.models import Group, User
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from checker.roles import administrators_only
from files import audit
from files.web import Request, page_of, query_of
from plagiarism_site.accounts.forms import GroupForm, MembersForm
from plagiarism_site.accounts.passwords import issue_passwords
from plagiarism_site.accounts.views.handover import handover_page


@administrators_only
def groups(request: Request) -> HttpResponse:
    form = GroupForm(request.POST or None)
    if form.is_valid():
        audit.record(request.user, "group.create", form.save().name)
        return redirect("admin_group", form.instance.pk)
    rows = Group.objects.filter(name__icontains=query_of(request)).annotate(size=Count("user")).order_by("name")
    return render(request, "accounts/groups.html", {"page": page_of(request, rows), "form": form})


@administrators_only
def group(request: Request, pk: int) -> HttpResponse:
    subject = get_object_or_404(Group, pk=pk)
    form = GroupForm(request.POST if "name" in request.POST else None, instance=Group.objects.get(pk=pk))
    members_form = MembersForm(request.POST if "usernames" in request.POST else None)
    if form.is_valid():
        audit.record(request.user, "group.edit", f"{subject.name} → {form.save().name}")
    elif members_form.is_valid():
        subject.user_set.add(*(joining := members_form.cleaned_data["usernames"]))
        audit.record(request.user, "group.edit", f"{subject.name} + {' '.join(user.username for user in joining)}")
    elif leaving := subject.user_set.filter(username=request.POST.get("remove", "").replace("\0", "")).first():
        subject.user_set.remove(leaving)
        audit.record(request.user, "group.edit", f"{subject.name} − {leaving.username}")
    else:
        members = page_of(request, subject.user_set.order_by("username"))
        context = {"subject": subject, "page": members, "form": form, "members_form": members_form}
        return render(request, "accounts/group.html", context | {"waiting": len(_waiting(subject))})
    messages.success(request, _("The group is updated."))
    return redirect(request.get_full_path())


@administrators_only
@require_POST
def group_passwords(request: Request, pk: int) -> HttpResponse:
    """For when the sheet of first passwords has been lost."""
    subject = get_object_or_404(Group, pk=pk)
    if not (handover := issue_passwords(_waiting(subject))):
        return redirect("admin_group", pk)
    audit.record(request.user, "password.reset", f"{subject.name} ({len(handover)})")
    heading = _("New passwords for %(group)s") % {"group": subject.name}
    return handover_page(request, handover, heading=heading, back=reverse("admin_group", args=[pk]))


@administrators_only
@require_POST
def delete_group(request: Request, pk: int) -> HttpResponse:
    subject = get_object_or_404(Group, pk=pk)
    subject.delete()
    audit.record(request.user, "group.delete", subject.name)
    messages.success(request, _("%(name)s is deleted.") % {"name": subject.name})
    return redirect("admin_groups")


def _waiting(subject: Group) -> list[User]:
    """The members who have yet to replace an issued password."""
    return list(subject.user_set.filter(issued__isnull=False, is_superuser=False).order_by("username"))
