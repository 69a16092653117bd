import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib.auth.models import Group, User
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from checker.assignments.roster import Author, Directory, eligible
from checker.assignments.standing import hand_ins
from checker.checks import submit
from checker.checks.forms import FORMATS, PastedTextField, SensitivityForm
from checker.models import Assignment, Library, StagedFile
from checker.permissions import checkable_libraries
from files.errors import UserError
from files.models import Document
from files.readers.reading import SECTION_LABELS
from files.web import ManyFilesField, explain


class AssignmentForm(SensitivityForm):
    title = forms.CharField(label=_("Title"), max_length=200)
    instructions = forms.CharField(
        label=_("Instructions (optional)"), max_length=5000, required=False, widget=forms.Textarea({"rows": 3})
    )
    due = forms.DateTimeField(
        label=_("Closes at (optional)"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
    )
    groups = forms.ModelMultipleChoiceField(
        Group.objects.order_by("name"), label=_("Groups"), required=False, widget=forms.CheckboxSelectMultiple
    )
    members = forms.CharField(
        label=_("Further members"),
        help_text=_("Usernames, separated by spaces, commas or lines."),
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    everyone = forms.BooleanField(label=_("Any user of the site may hand in"), required=False)
    libraries = forms.ModelMultipleChoiceField(
        Library.objects.none(),
        label=_("Check against"),
        help_text=_(
            "Members see the excerpts that match, also of your private libraries, unless a library is confidential. "
            "With none ticked, work is collected for a cross-check only."
        ),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    sections = forms.MultipleChoiceField(
        label=_("Sections that are checked"),
        choices=[(kind, _(label)) for kind, label in SECTION_LABELS.items()],
        widget=forms.CheckboxSelectMultiple({"class": "across"}),
    )
    template = forms.FileField(
        label=_("Template"), required=False, help_text=_("An assignment sheet or a tender. Its text counts nowhere.")
    )
    no_template = forms.BooleanField(required=False)

    def __init__(self, data: Any, files: Any, assignment: Assignment) -> None:
        super().__init__(data, files, initial=vars(assignment).copy())
        self.assignment = assignment
        libraries: Any = self.fields["libraries"]
        libraries.queryset = checkable_libraries(assignment.reviewer)
        if assignment.pk:
            usernames = assignment.members.order_by("username").values_list("username", flat=True)
            self.initial = {**self.initial, "groups": assignment.groups.all(), "members": " ".join(usernames)}
        else:
            self.initial = {**self.initial, "libraries": libraries.queryset.filter(owner=None)}
        self.fields["no_template"].label = gettext("Remove the template %(name)s") % {"name": assignment.template_name}

    def clean_members(self) -> list[User]:
        usernames = set(re.findall(r"[^\s,，、;；]+", self.cleaned_data["members"]))
        users = list(User.objects.filter(username__in=usernames))
        if unknown := sorted(usernames - {user.username for user in users}):
            raise forms.ValidationError(gettext("No account has the username %s.") % ", ".join(unknown[:10]))
        return users

    def clean_template(self) -> tuple[str, str] | None:
        upload = self.cleaned_data["template"]
        try:
            return (upload.name[-255:], submit.template_text(upload)) if upload else None
        except UserError as error:
            raise forms.ValidationError(explain(error)) from error

    def changed_assignment(self) -> Assignment:
        assignment, given = self.assignment, self.cleaned_data
        for name in ("title", "instructions", "due", "everyone", "sensitivity", "sections"):
            setattr(assignment, name, given[name])
        assignment.libraries = [library.pk for library in given["libraries"]]
        if given["template"] or given["no_template"]:
            assignment.template_name, assignment.template = given["template"] or ("", None)
        return assignment


class HandInForm(forms.Form):
    file = forms.FileField(label=_("File"), help_text=FORMATS, required=False, allow_empty_file=True)
    text = PastedTextField(label=_("Text"), required=False)
    document = forms.ModelChoiceField(Document.objects.none(), label=_("File"), required=False)

    def __init__(self, data: Any, files: Any, member: User) -> None:
        super().__init__(data, files)
        document: Any = self.fields["document"]
        self.documents = document.queryset = Document.objects.filter(owner=member, trashed=None)

    def works(self) -> Iterable[submit.Work]:
        given = self.cleaned_data
        if given["file"]:
            yield from submit.uploaded([given["file"]])
        if given["text"].strip():
            yield submit.pasted(given["text"])
        if given["document"]:
            yield from submit.kept([given["document"]])


class UploadForm(forms.Form):
    uploads = ManyFilesField(label=_("One file, many, or a zip"), help_text=FORMATS)
    author = forms.CharField(
        label=_("Whose work is it?"),
        help_text=_("For one person's work. Leave it empty for a class's files, and you will be asked about each."),
        required=False,
        widget=forms.TextInput({"list": "people", "autocomplete": "off"}),
    )

    def __init__(self, data: Any, files: Any, assignment: Assignment, author: str) -> None:
        super().__init__(data, files, initial={"author": author})
        self.assignment = assignment

    def clean_author(self) -> Author:
        try:
            return Directory(eligible(self.assignment)).author(self.cleaned_data["author"])
        except UserError as error:
            raise forms.ValidationError(explain(error)) from error


@dataclass
class AuthorRow:
    file: StagedFile
    typed: str
    skipped: bool
    author: Author | None = None
    error: str = ""
    shared: bool = False
    replaces: bool = False


class AuthorsForm:
    """Says whose each staged file is. Plain rows, since a form of 5,000 fields would take seconds to draw."""

    def __init__(self, data: QueryDict | None, assignment: Assignment) -> None:
        staged = list(assignment.staged.order_by("pk"))
        directory = Directory(eligible(assignment))
        if data is None:
            suggested = directory.suggestions([file.name for file in staged])
            self.rows = [AuthorRow(file, typed, False) for file, typed in zip(staged, suggested, strict=True)]
        else:
            self.rows = [AuthorRow(f, data.get(f"author-{f.pk}", ""), f"skip-{f.pk}" in data) for f in staged]
        for row in self.rows:
            if not row.skipped and (data is not None or row.typed):
                self._read(row, directory)
        self._mark(assignment)
        self.shared = any(row.shared for row in self.rows)
        self.wrong = sum(bool(row.error) for row in self.rows)
        # One author's files are not held against each other, so a file named after a classmate would slip through.
        self.valid = data is not None and not self.wrong and (not self.shared or "several" in data)

    @staticmethod
    def _read(row: AuthorRow, directory: Directory) -> None:
        try:
            row.author = directory.author(row.typed) or None
            row.error = "" if row.author else gettext("Say whose it is, or leave it out.")
        except UserError as error:
            row.error = explain(error)

    def _mark(self, assignment: Assignment) -> None:
        files = Counter(row.author for row in self.rows if row.author)
        earlier = {account or name for account, name in hand_ins(assignment).values_list("author", "author_name")}
        for row in self.rows:
            if row.author:
                row.shared = files[row.author] > 1
                row.replaces = (row.author if isinstance(row.author, str) else row.author.pk) in earlier

    def authors(self) -> dict[int, Author | None]:
        return {row.file.pk: row.author for row in self.rows}
