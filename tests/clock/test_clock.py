"""Every process of a test agrees on the date, whatever the machine's own clock says."""

from django.utils import timezone

from tests.clock import NOW, TODAY
from tests.real_site import RealSite

PRINT_TODAY = "from django.utils import timezone; print(timezone.localdate())"


def test_this_process_is_frozen():
    assert timezone.now() == NOW


def test_a_site_in_another_process_has_the_same_date(tmp_path):
    assert RealSite(tmp_path).set_up().python(PRINT_TODAY) == TODAY.isoformat()
