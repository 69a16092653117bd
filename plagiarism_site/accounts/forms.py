import re
from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth import password_validation
from django.contrib.auth.models import Group, User
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from checker.roles import Role
from checker.throttle import Limit
from plagiarism_site.accounts.users import find_user
from plagiarism_site.security.addresses import client_address

PASSWORD_HINT = _("At least 8 characters. Not only digits, not a common password, and not like your name.")

# Only failures count, so that a whole class can sign in at once from behind one address.
GUESSES_FROM_ONE_PLACE = Limit("guesses from one place", 10, minutes=15)
GUESSES_AT_ACCOUNT = Limit("guesses at an account", 100, minutes=15)
GUESSES_BY_ADDRESS = Limit("guesses by an address", 1000, minutes=15)


class SignInForm(auth.AuthenticationForm):
    username = auth.UsernameField(label=_("Username or student number"), widget=forms.TextInput({"autofocus": True}))
    error_messages = {**auth.AuthenticationForm.error_messages, "invalid_login": _("Wrong username or password.")}

    def clean(self) -> dict[str, Any]:
        """Raises `Throttled`. A try counts before it is judged, so that parallel guesses cannot outrun the count."""
        if self.errors or not self.request:
            return self.cleaned_data
        user, address = find_user(self.cleaned_data["username"]), client_address(self.request)
        if user:
            self.cleaned_data["username"] = user.username
        # With the password's hash in it, a reset lifts the lock.
        account = self.cleaned_data["username"].lower(), user and user.password
        counts = {GUESSES_FROM_ONE_PLACE: (account, address), GUESSES_BY_ADDRESS: address, GUESSES_AT_ACCOUNT: account}
        for limit, who in counts.items():
            limit.spend(who)
        cleaned = super().clean()
        for limit, who in counts.items():
            limit.refund(who)
        return cleaned


class NewPasswordForm(auth.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HINT
        self.fields["new_password2"].help_text = ""

    def clean_new_password1(self) -> str:
        password: str = self.cleaned_data["new_password1"]
        if hasattr(self.user, "issued") and self.user.check_password(password):
            raise forms.ValidationError(gettext("Choose a password other than the one that you were given."))
        return password


class ChangePasswordForm(NewPasswordForm, auth.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].widget.attrs.pop("autofocus")


class AccountForm(forms.ModelForm):
    first_name = forms.CharField(label=_("Full name"), max_length=150, required=False)

    class Meta:
        model = User
        fields = ["username", "first_name"]
        field_classes = {"username": auth.UsernameField}
        labels = {"username": _("Username or student number")}
        help_texts = {"username": ""}

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(gettext("This username is taken."))
        return username


class SignUpForm(AccountForm, auth.BaseUserCreationForm):
    """For the first administrator, and for anyone while registration is open."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HINT
        self.fields["password2"].help_text = ""


class UserForm(AccountForm):
    email = forms.EmailField(label=_("Email"), required=False, max_length=254)
    role = forms.ChoiceField(
        label=_("Role"),
        choices=Role.choices,
        initial=Role.MEMBER,
        widget=forms.RadioSelect,
        help_text=_("Members check their own work. Reviewers also open assignments. Administrators run the site."),
    )
    groups = forms.ModelMultipleChoiceField(
        Group.objects.order_by("name"), label=_("Groups"), required=False, widget=forms.CheckboxSelectMultiple
    )
    quota = forms.IntegerField(
        label=_("Storage quota (MB)"),
        required=False,
        min_value=0,
        max_value=10**9,
        help_text=_("Blank gives the site's default."),
    )

    class Meta(AccountForm.Meta):
        fields = ["username", "first_name", "email", "groups"]

    field_order = ["username", "first_name", "email", "role", "groups", "quota"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not Group.objects.exists():
            del self.fields["groups"]


class NewUserForm(UserForm):
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("Leave it blank, and the site makes one that the user replaces on first signing in."),
    )
    field_order = ["username", "first_name", "password", "email", "role", "groups", "quota"]

    def clean_password(self) -> str:
        if password := self.cleaned_data["password"]:
            password_validation.validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return str(password)


class EditUserForm(UserForm):
    is_active = forms.BooleanField(
        label=_("May sign in"), required=False, help_text=_("A deactivated account keeps its files and reports.")
    )

    class Meta(UserForm.Meta):
        fields = [*UserForm.Meta.fields, "is_active"]


class GroupForm(forms.ModelForm):
    class Meta:
        model = Group
        fields = ["name"]
        labels = {"name": _("Group name")}


class MembersForm(forms.Form):
    usernames = forms.CharField(
        label=_("Usernames or student numbers"),
        widget=forms.Textarea({"rows": 4}),
        max_length=200_000,
        help_text=_("One a line. A column pasted from Excel will do."),
    )

    def clean_usernames(self) -> list[User]:
        wanted = set(re.findall(r"[^\s,，;；、]+", self.cleaned_data["usernames"]))
        found = {user.username: user for user in User.objects.filter(username__in=wanted)}
        if missing := sorted(wanted - found.keys()):
            raise forms.ValidationError(gettext("No such users: %(names)s") % {"names": ", ".join(missing[:20])})
        return list(found.values())


class ClassListForm(forms.Form):
    file = forms.FileField(label=_("Class list"), widget=forms.FileInput({"accept": ".xlsx,.csv,.tsv,.txt"}))
    group = forms.CharField(
        label=_("Also put everyone in this group"),
        required=False,
        max_length=150,
        help_text=_("Optional. It is made if it does not exist."),
    )
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices[:2], initial=Role.MEMBER, widget=forms.RadioSelect)


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)
