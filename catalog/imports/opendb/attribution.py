"""The notice that OpenDB's licence asks for, wherever its data is shown."""

from django.utils.translation import gettext as _

OPENDB_URL = "https://github.com/buildcores/buildcores-open-db"
# Among the sources of every imported record.
OPENDB_LICENCE = "BuildCores OpenDB, ODC-By 1.0"


def opendb_credit() -> str:
    return (
        _(
            "Contains information from BuildCores OpenDB (%s), which is made available under "
            "the ODC Attribution License (ODC-By 1.0)."
        )
        % OPENDB_URL
    )
