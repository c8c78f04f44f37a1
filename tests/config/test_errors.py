import pytest
from django.db import OperationalError
from django.test import Client

pytestmark = pytest.mark.django_db


def styled(response):
    assert "/static/app.css" in response.text
    return response.status_code


def test_error_pages_are_in_the_sites_frame(client, sales, monkeypatch):
    assert styled(client.get("/no/such/page/")) == 404
    assert styled(client.get("/catalog/?q=%00")) == 400
    assert styled(client.get("/", headers={"Host": "elsewhere.example"})) == 400
    assert styled(Client(enforce_csrf_checks=True).post("/builds/new/")) == 403
    client.force_login(sales)
    assert styled(client.get("/admin/", follow=True)) == 403
    monkeypatch.setattr("catalog.pages.views.opendb_credit", lambda: 1 / 0)
    assert styled(Client(raise_request_exception=False).get("/catalog/")) == 500


@pytest.mark.parametrize("path", ["/advisor/", "/accounts/", "/healthz"])
def test_no_cache_may_store_a_page(client, sales, path):
    client.force_login(sales)
    response = client.get(path)
    assert response.status_code == 200
    assert "no-store" in response["Cache-Control"]


def test_health_follows_the_database(client, monkeypatch):
    def gone(*args):
        raise OperationalError

    assert client.get("/healthz").status_code == 200
    monkeypatch.setattr("django.db.backends.utils.CursorWrapper.execute", gone)
    assert client.get("/healthz").status_code == 503
    monkeypatch.undo()
