"""Forms for people and their tokens."""

from typing import Any

from django import forms
from django.contrib.auth.forms import UserChangeForm, UserCreationForm, UsernameField
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from planner.accounts import roles
from planner.accounts.models import ApiToken


class NewUserForm(UserCreationForm):
    class Meta:
        model = User
        field_classes = {"username": UsernameField}
        fields = ("username", "email")
        help_texts = {
            "username": "",
            "email": _(
                "To reset a forgotten password. Sales also hear here of requests and answers."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _("At least 10 characters, and not a common password.")
        self.fields["password2"].help_text = ""


class RolesField(forms.MultipleChoiceField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Roles"),
            required=False,
            widget=forms.CheckboxSelectMultiple,
            choices=[
                (roles.SALES, _("Sales: see cost and margin, keep customers, issue quotes")),
                (roles.EDITOR, _("Catalog editor: keep parts and prices, and load files")),
                (roles.ADMINISTRATOR, _("Administrator: all that, and users, company and policy")),
            ],
        )


class AddPersonForm(NewUserForm):
    roles = RolesField()


class ChangePersonForm(UserChangeForm):
    roles = RolesField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["roles"] = roles.roles_of(self.instance)

    def clean(self) -> dict[str, Any]:
        data = super().clean() or {}
        stays = data.get("is_active") and roles.ADMINISTRATOR in data.get("roles", ())
        others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=self.instance.pk)
        if not stays and not others.exists():
            raise forms.ValidationError(_("This is the only administrator. Add another first."))
        return data


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": _("What will use it")}

    def clean_name(self) -> str:
        """Reloading the page that shows a new token sends its name again."""
        name: str = self.cleaned_data["name"]
        if self.instance.user.tokens.filter(name=name).exists():
            message = _("You already have a token of this name. Revoke it, or choose another name.")
            raise forms.ValidationError(message)
        return name
