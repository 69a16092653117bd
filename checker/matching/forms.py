from pathlib import Path
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from checker.matching import search, similarity
from checker.models import Library
from checker.permissions import readable_libraries


def text_area(label: Any, limit: int, rows: int) -> forms.CharField:
    field = forms.CharField(label=label, max_length=limit, widget=forms.Textarea({"rows": rows}))
    # A browser would cut a longer paste short without a word.
    del field.widget.attrs["maxlength"]
    return field


class SimilarityForm(forms.Form):
    text_a = text_area(_("First text"), similarity.MOST_CHARACTERS, 6)
    text_b = text_area(_("Second text"), similarity.MOST_CHARACTERS, 6)


class SearchForm(forms.Form):
    query = text_area(_("Sentence or question"), search.MOST_CHARACTERS, 3)
    library = forms.ModelChoiceField(Library.objects.none(), label=_("Library"), empty_label=None)
    k = forms.IntegerField(label=_("Number of results"), min_value=1, max_value=search.MOST_RESULTS, initial=10)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.libraries = readable_libraries(user)
        self.fields["library"].queryset = self.libraries  # type: ignore[attr-defined]


class PairMarkForm(SimilarityForm):
    right = forms.BooleanField(required=False)


class ResultMarkForm(forms.Form):
    query = forms.CharField()
    source = forms.IntegerField()
    start = forms.IntegerField()
    end = forms.IntegerField()
    right = forms.BooleanField(required=False)


class RegisterForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("Reports made with the model show this name."))
    file = forms.FileField(
        label=_("The model's folder as a zip"), required=False, widget=forms.FileInput({"accept": ".zip"})
    )
    folder = forms.CharField(label=_("Or the folder's path on the server"), required=False, max_length=1000)

    def clean_folder(self) -> Path | None:
        path = self.cleaned_data["folder"].strip('"')
        return Path(path) if path else None

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["folder"]):
            raise forms.ValidationError(_("Give either a zip or a path."))


class TrialForm(forms.Form):
    count = forms.IntegerField(label=_("Number of recent checks"), min_value=1, max_value=200, initial=20)


class ShareForm(forms.Form):
    share = forms.IntegerField(label=_("Percent of self-checks"), min_value=1, max_value=100, initial=10)


class MergeForm(forms.Form):
    pair = forms.IntegerField()
    keep_newer = forms.BooleanField(required=False)
