from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from checker.checks.submit import Options, template_text
from checker.models import Library
from checker.models.checks import Sensitivity
from checker.permissions import checkable_libraries
from files.readers.limits import MAX_CHARACTERS
from files.web import ManyFilesField

FORMATS = _("Word, WPS, PDF, RTF, ODT or plain text, up to 100 MB each.")


class PastedTextField(forms.CharField):
    """Keeps the text as it came: stray control characters are no reason to refuse it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, widget=forms.Textarea({"rows": 12}), **options)
        self.validators.clear()

    def validate(self, value: str) -> None:
        super().validate(value.strip())
        if len(value) - value.count("\r\n") > MAX_CHARACTERS:
            raise forms.ValidationError(gettext("The text is longer than %s characters.") % f"{MAX_CHARACTERS:,}")


class SensitivityForm(forms.Form):
    sensitivity = forms.ChoiceField(
        label=_("Sensitivity"),
        choices=Sensitivity.choices,
        initial=Sensitivity.STANDARD,
        help_text=_("Strict finds more rewording and raises more false alarms. Loose reports only clear cases."),
    )


class OptionsForm(SensitivityForm):
    libraries: "forms.ModelMultipleChoiceField[Library]" = forms.ModelMultipleChoiceField(
        queryset=None, label=_("Check against"), widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.allowed = checkable_libraries(user)
        field = self.fields["libraries"]
        assert isinstance(field, forms.ModelMultipleChoiceField)
        field.queryset = field.initial = self.allowed

    def clean(self) -> None:
        if not self.errors and self.allowed and not (self.cleaned_data["libraries"] or self.cleaned_data.get("cross")):
            raise forms.ValidationError(gettext("There is nothing to check against: tick at least one library."))

    def options(self) -> Options:
        """Raises UserError if the template cannot be read."""
        chosen = self.cleaned_data
        return Options(
            libraries=[library.pk for library in chosen["libraries"]],
            sensitivity=chosen["sensitivity"],
            cross=chosen.get("cross", False),
            template=template_text(chosen["template"]) if chosen.get("template") else None,
        )


class BatchForm(OptionsForm):
    cross = forms.BooleanField(
        label=_("Also check the files against each other"),
        required=False,
        help_text=_("For a class's homework or a set of bids."),
    )
    template = forms.FileField(
        label=_("Template"), required=False, help_text=_("An assignment sheet or a tender. Its text counts nowhere.")
    )
    name = forms.CharField(label=_("Name of the batch"), required=False, max_length=200)


class UploadForm(BatchForm):
    files = ManyFilesField(label=_("One file, many, or a zip"), help_text=FORMATS)  # type: ignore[assignment]


class PasteForm(OptionsForm):
    text = PastedTextField(label=_("Text"))
    name = forms.CharField(label=_("Title (optional)"), required=False, max_length=200)


class CompareForm(SensitivityForm):
    first_file = forms.FileField(label=_("File"), required=False, allow_empty_file=True)
    first_text = PastedTextField(label=_("Or paste its text"), required=False)
    second_file = forms.FileField(label=_("File"), required=False, allow_empty_file=True)
    second_text = PastedTextField(label=_("Or paste its text"), required=False)

    def clean(self) -> None:
        chosen = self.cleaned_data
        for side in ("first", "second"):
            if not self.errors and bool(chosen[f"{side}_file"]) == bool(chosen[f"{side}_text"].strip()):
                raise forms.ValidationError(gettext("Give each document either as a file or as text."))
