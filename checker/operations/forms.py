from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy
from django.utils.translation import gettext_lazy as _

from checker.models import Check, Policy
from files.readers.reading import SECTION_LABELS


class PolicyForm(forms.ModelForm):
    sections = forms.MultipleChoiceField(
        label=_("Sections that are checked"),
        choices=[(kind, gettext_lazy(label)) for kind, label in SECTION_LABELS.items()],
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Applies to new self-checks. Each assignment has its own choice."),
    )
    pass_mark = forms.IntegerField(label=_("Pass mark, in percent"), min_value=0, max_value=100)
    high_mark = forms.IntegerField(label=_("Mark for a high ratio, in percent"), min_value=0, max_value=100)
    registration_open = forms.BooleanField(label=_("Let anyone who can reach the site register"), required=False)
    retention_days = forms.IntegerField(
        label=_("Keep checks for (days)"),
        required=False,
        min_value=1,
        max_value=36_500,
        help_text=_("Older checks, official ones too, are deleted with their text and reports. Blank keeps them."),
    )

    class Meta:
        model = Policy
        fields = ["sections", "pass_mark", "high_mark", "registration_open", "retention_days"]

    def clean_sections(self) -> list[str]:
        sections: list[str] = self.cleaned_data["sections"]
        if "body" not in sections:
            raise forms.ValidationError(gettext("The body must be checked."))
        return sections

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if chosen.get("pass_mark", 0) > chosen.get("high_mark", 100):
            self.add_error("high_mark", gettext("This cannot be below the pass mark."))
        return chosen


class EraseForm(forms.Form):
    number = forms.CharField(label=_("Report number"), max_length=40)

    def clean_number(self) -> Check:
        check = Check.objects.filter(report__number=self.cleaned_data["number"].upper()).first()
        if check is None:
            raise forms.ValidationError(gettext("No report has this number."))
        return check
