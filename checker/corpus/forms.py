from typing import Any

from django import forms
from django.contrib.auth.models import Group, User
from django.utils.translation import gettext_lazy as _

from checker.models import Library, Source
from checker.permissions import managed_libraries
from checker.roles import is_administrator, is_reviewer
from files.web import ManyFilesField


class LibraryForm(forms.Form):
    """A private library has only a name and a description."""

    name = forms.CharField(label=_("Name"), max_length=200)
    description = forms.CharField(
        label=_("Description"), max_length=2000, required=False, widget=forms.Textarea({"rows": 2})
    )

    def __init__(self, data: Any, library: Library) -> None:
        super().__init__(data, initial=vars(library).copy())
        self.library = library

    def changed_library(self) -> Library:
        self.library.confidential = self.cleaned_data.get("confidential", self.library.confidential)
        self.library.name, self.library.description = self.cleaned_data["name"], self.cleaned_data["description"]
        return self.library


class ReviewerLibraryForm(LibraryForm):
    confidential = forms.BooleanField(
        label=_("Confidential"),
        help_text=_("Members of your assignments see the percentage, but no source's text or title."),
        required=False,
    )


class SiteLibraryForm(LibraryForm):
    audience = forms.ChoiceField(
        label=_("Who may check against it"),
        choices=[("everyone", _("Everyone")), ("groups", _("Only administrators and the groups ticked below"))],
        widget=forms.RadioSelect,
    )
    groups = forms.ModelMultipleChoiceField(
        Group.objects.order_by("name"), label=_("Groups"), required=False, widget=forms.CheckboxSelectMultiple
    )
    shows = forms.ChoiceField(
        label=_("What they see of it"),
        choices=[
            ("excerpts", _("Matched excerpts only")),
            ("readable", _("Everything: they may also browse, search and download its sources")),
            ("confidential", _("Confidential: the percentage, but no source's text or title")),
        ],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, library: Library) -> None:
        super().__init__(data, library)
        self.initial = {
            **self.initial,
            "audience": "everyone" if library.everyone else "groups",
            "groups": library.groups.all() if library.pk else [],
            "shows": "confidential" if library.confidential else "readable" if library.readable else "excerpts",
        }
        if not Group.objects.exists():
            self.fields["groups"].help_text = _("There are no groups yet.")

    def clean(self) -> None:
        # Whoever ticks a group means to shut the others out.
        if self.cleaned_data.get("audience") == "everyone" and self.cleaned_data.get("groups"):
            self.add_error("groups", _("Untick the groups, or choose above that only they may check against it."))

    def changed_library(self) -> Library:
        library, shows = super().changed_library(), self.cleaned_data["shows"]
        library.everyone = self.cleaned_data["audience"] == "everyone"
        library.readable, library.confidential = shows == "readable", shows == "confidential"
        return library


def library_form(data: Any, library: Library) -> LibraryForm:
    if library.owner is None:
        return SiteLibraryForm(data, library)
    return (ReviewerLibraryForm if is_reviewer(library.owner) else LibraryForm)(data, library)


class DetailsForm(forms.Form):
    """Describes a source. Only administrators can name an account; an owner can claim a source as their own."""

    title = forms.CharField(label=_("Title"), max_length=300)
    author = forms.CharField(label=_("Author"), max_length=200, required=False)
    year = forms.IntegerField(label=_("Year"), min_value=1, max_value=9999, required=False)
    account = forms.ModelChoiceField(
        User.objects.all(),
        label=_("Author's account"),
        help_text=_("A username. In that user's reports, this source counts as their own earlier work."),
        error_messages={"invalid_choice": _("No account has this username.")},
        to_field_name="username",
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    mine = forms.BooleanField(label=_("This is my own writing"), required=False)

    def __init__(self, data: Any, files: Any, library: Library, source: Source | None = None) -> None:
        super().__init__(data, files)
        self.library, self.kept_account = library, source.account if source else None
        if source:
            self.initial = {**vars(source), "account": source.account, "mine": source.account == library.owner}
        del self.fields["account" if library.owner_id else "mine"]
        if library.owner_id and self.kept_account not in (None, library.owner):
            del self.fields["mine"]

    def details(self) -> dict[str, Any]:
        given = self.cleaned_data
        account = given.get("account", self.kept_account)
        if "mine" in given:
            account = self.library.owner if given["mine"] else None
        return {"title": given["title"], "author": given["author"], "year": given["year"], "account": account}


class UploadForm(DetailsForm):
    title = forms.CharField(
        label=_("Title"),
        help_text=_("For a single document. Left empty, each takes its file's name."),
        max_length=300,
        required=False,
    )
    uploads = ManyFilesField(label=_("Files"), help_text=_("Word, WPS, PDF, RTF, ODT or text files, or zips of them."))
    field_order = ["uploads"]

    def clean(self) -> None:
        files = self.cleaned_data.get("uploads", [])
        several = len(files) > 1 or any(file.name.lower().endswith(".zip") for file in files)
        if several and self.cleaned_data.get("title"):
            self.add_error("title", _("Several documents cannot share a title. Leave it empty."))


class ArchiveForm(forms.Form):
    """Chooses the library that checked work is to join."""

    library = forms.ModelChoiceField(
        Library.objects.none(), label=_("Library"), required=False, empty_label=_("A new private library")
    )
    name = forms.CharField(label=_("Name of the new library"), max_length=200, required=False)

    def __init__(self, data: Any, user: User, name: str) -> None:
        super().__init__(data, initial={"name": name})
        field: Any = self.fields["library"]
        field.queryset = managed_libraries(user)
        if is_administrator(user):
            field.label_from_instance = lambda each: f"{each} · {_('Private') if each.owner_id else _('Site library')}"

    def clean(self) -> None:
        if not self.errors and not self.cleaned_data["library"] and not self.cleaned_data["name"]:
            self.add_error("name", _("Choose a library, or name a new one."))
