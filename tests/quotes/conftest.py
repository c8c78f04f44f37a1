import pytest
from django.test import Client

from planner.accounts.roles import SALES
from tests.api.conftest import Api
from tests.catalog.factories import GpuFactory
from tests.factories import UserFactory


@pytest.fixture
def card(db):
    return GpuFactory(slug="card", name="Card X", mpn="CX-1", price="8000.00")


@pytest.fixture
def desk(client, sales):
    """A client signed in as sales."""
    client.force_login(sales)
    return client


@pytest.fixture
def colleague(db):
    """A client signed in as someone else in sales."""
    client = Client()
    client.force_login(UserFactory(role=SALES))
    return client


@pytest.fixture
def api(sales):
    return Api(sales)
