import pytest

from catalog.records.validation import clean_record
from catalog.services import editing


@pytest.fixture
def bulk(starter):
    """Adds records as OpenDB would: `bulk(kind, maker, name, **facts)` gives the new id."""

    def add(kind, maker, name, **facts):
        slug = "bulk-" + "-".join("".join(filter(str.isalnum, w)) for w in name.lower().split())
        record = clean_record(kind, {"slug": slug, "maker": maker, "name": name, **facts})
        editing.publish(records=[record], origin="opendb")
        return slug

    return add
