"""The forms of the import pages."""

from typing import Any, cast

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.imports import limits
from catalog.imports.models import ImportJob, Supplier
from catalog.imports.parts.export import CONTENT_TYPES
from catalog.imports.prices.headings import ROLES
from catalog.imports.prices.layout import column_name
from catalog.kinds import KINDS
from planner.common.encodings import EncodingField
from planner.common.uploads import KeepsUploads, KeptFileField

DETECT = "*"


def _kinds(blank: Any) -> forms.ChoiceField:
    choices = {"": blank} | {key: kind.plural for key, kind in KINDS.items()}
    return forms.ChoiceField(label=gettext_lazy("Kind"), choices=choices, required=False)


class UploadForm(KeepsUploads, forms.Form):
    def clean_file(self) -> UploadedFile:
        file = self.cleaned_data["file"]
        limits.check_file_size(file.name, file.size)
        return file


class PriceUploadForm(UploadForm):
    supplier = forms.CharField(
        label=gettext_lazy("Supplier"),
        help_text=gettext_lazy("Pick one, or type a new name."),
        max_length=100,
        widget=forms.TextInput({"list": "suppliers", "autocomplete": "off"}),
    )
    file = KeptFileField(label=gettext_lazy("Price file"), max_bytes=limits.FILE_BYTES)


class PartsUploadForm(UploadForm):
    file = KeptFileField(label=gettext_lazy("File of parts"), max_bytes=limits.FILE_BYTES)
    kind = _kinds(gettext_lazy("As the file says"))


class OpenDbUploadForm(UploadForm):
    file = forms.FileField(label=gettext_lazy("OpenDB archive"))


class ExportForm(forms.Form):
    kind = _kinds(gettext_lazy("Every kind"))
    format = forms.ChoiceField(
        label=gettext_lazy("Format"), choices={name: name.upper() for name in CONTENT_TYPES}
    )


class EncodingForm(forms.Form):
    """For a file of parts, which has no supplier's profile to keep the choice."""

    encoding = EncodingField()

    def __init__(self, data: Any, job: ImportJob) -> None:
        chosen = job.options.get("encoding", "")
        super().__init__(data, initial={"encoding": chosen})
        field = cast(EncodingField, self.fields["encoding"])
        field.offer(chosen=chosen, detected=job.found.get("encoding", ""))


class ColumnsForm(forms.Form):
    """For each role, the file's columns, each with a value from it."""

    def __init__(self, data: Any, job: ImportJob, supplier: Supplier) -> None:
        super().__init__(data, prefix="column")
        headings, sample = job.found.get("headings", []), job.found.get("sample", [])
        columns = {}
        for index in range(max(map(len, [headings, *sample]))):
            name = column_name(headings, index)
            example = next((row[index] for row in sample if any(row[index : index + 1])), "")
            columns[name] = Truncator(f"{name}: {example}" if example else name).chars(50)
        for role, label in ROLES.items():
            chosen = supplier.columns.get(role, DETECT)
            found = job.found.get("columns", {}).get(role) if chosen == DETECT else None
            detect = _("Detected: %s") % found if found else _("Detect")
            self.fields[role] = forms.ChoiceField(
                label=label,
                choices={DETECT: detect, "": _("Not in this file"), **columns},
                initial=chosen,
                required=False,
            )

    def columns(self) -> dict[str, str]:
        return {role: column for role, column in self.cleaned_data.items() if column != DETECT}
