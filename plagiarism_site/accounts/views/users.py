"""The admin panel's pages for users."""

from django.contrib import messages
from django.contrib.auth.models import Group, User
from django.db import IntegrityError
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from checker.roles import Role, administrators_only, set_role
from files import audit
from files.errors import UserError
from files.quotas import set_quota, with_quota
from files.readers.limits import MEGABYTE
from files.web import Request, explain, page_of, query_of
from plagiarism_site.accounts.forms import EditUserForm, NewUserForm, UserForm
from plagiarism_site.accounts.passwords import issue_passwords
from plagiarism_site.accounts.users import changing_accounts, remove_user, with_roles
from plagiarism_site.accounts.views.handover import handover_page


@administrators_only
def users(request: Request) -> HttpResponse:
    page = page_of(request, _chosen(request).prefetch_related("groups").order_by("username"))
    context = {"page": page, "roles": Role.choices, "groups": Group.objects.order_by("name")}
    return render(request, "accounts/users.html", context)


@administrators_only
def new_user(request: Request) -> HttpResponse:
    form = NewUserForm(request.POST or None)
    if form.is_valid():
        form.instance.set_password(form.cleaned_data["password"] or None)
        if _saved(request, form, "user.create"):
            done = _("%(name)s now has an account.") % {"name": form.instance.username}
            if not form.cleaned_data["password"]:
                handover = issue_passwords([form.instance])
                return handover_page(request, handover, heading=done, back=reverse("admin_users"))
            messages.success(request, done)
            return redirect("admin_users")
    return render(request, "accounts/new_user.html", {"form": form})


@administrators_only
def edit_user(request: Request, pk: int) -> HttpResponse:
    subject = get_object_or_404(with_roles(with_quota(User.objects.all())), pk=pk)
    quota = vars(subject)["own_quota"]
    initial = {"role": vars(subject)["role"], "quota": quota and quota // MEGABYTE}
    form = EditUserForm(request.POST or None, instance=User.objects.get(pk=pk), initial=initial)
    if form.is_valid() and _saved(request, form, "user.edit"):
        messages.success(request, _("The changes to %(name)s are saved.") % {"name": form.instance.username})
        stepped_down = pk == request.user.pk and not form.instance.is_superuser
        return redirect("home" if stepped_down else "admin_users")
    return render(request, "accounts/user.html", {"form": form, "subject": subject})


@administrators_only
@require_POST
def reset_password(request: Request, pk: int) -> HttpResponse:
    subject = get_object_or_404(User, pk=pk)
    if subject == request.user:
        return redirect("account")
    handover = issue_passwords([subject])
    audit.record(request.user, "password.reset", subject.username)
    heading = _("%(name)s has a new password.") % {"name": subject.username}
    return handover_page(request, handover, heading=heading, back=reverse("admin_users"))


@administrators_only
@require_POST
def delete_user(request: Request, pk: int) -> HttpResponse:
    subject = get_object_or_404(User, pk=pk)
    try:
        remove_user(subject, by=request.user)
    except UserError as error:
        messages.error(request, explain(error))
        return redirect("admin_user", pk)
    messages.success(request, _("%(name)s is deleted.") % {"name": subject.username})
    return redirect("admin_users")


def _chosen(request: Request) -> QuerySet[User]:
    chosen = with_roles(User.objects.all())
    if query := query_of(request):
        chosen = chosen.filter(Q(username__icontains=query) | Q(first_name__icontains=query))
    if (role := request.GET.get("role")) in Role.values:
        chosen = chosen.filter(Q(role=role))
    if (group := request.GET.get("group", "")).isdecimal() and len(group) < 10:
        chosen = chosen.filter(groups=int(group))
    return chosen


def _saved(request: Request, form: UserForm, action: str) -> bool:
    """If not, the form holds the reason."""
    try:
        with changing_accounts():
            user = form.save()
            set_role(user, form.cleaned_data["role"])
            if "quota" in form.changed_data:
                set_quota(user, form.cleaned_data["quota"] and form.cleaned_data["quota"] * MEGABYTE)
            changed = [name for name in form.changed_data if name != "role"] if action == "user.edit" else []
            audit.record(request.user, action, f"{user.username} ({', '.join([form.cleaned_data['role'], *changed])})")
    except UserError as error:
        form.add_error(None, explain(error))
    except IntegrityError:
        form.add_error("username", _("This username is taken."))
    return not form.errors
