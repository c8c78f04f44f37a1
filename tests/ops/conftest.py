import pytest

from tests.factories import PASSWORD
from tests.real_site import RealSite, scratch_database

_PEOPLE = f"""
from django.contrib.auth.models import User
from planner.accounts import roles
from planner.accounts.tokens import create_token
for name, role in (("editor", roles.EDITOR), ("sales", roles.SALES)):
    user = User.objects.create_user(name, password={PASSWORD!r})
    roles.set_roles(user=user, roles=[role])
print(create_token(user=user, name="Test"))
"""


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """A site with an editor and a salesperson, under `rigplan serve`. Starting one is slow."""
    folder = tmp_path_factory.mktemp("served")
    with scratch_database() as database_url:
        site = RealSite(folder / "data", database_url).set_up()
        site.token = {"Authorization": f"Bearer {site.python(_PEOPLE)}"}
        site.log = folder / "log"
        with site.log.open("w") as log, site.serving(log) as site.url:
            yield site
