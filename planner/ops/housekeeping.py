"""Removes what has expired. `rigplan serve` does this hourly; other servers need a timer."""

import logging
import time
from datetime import datetime
from typing import NoReturn

from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from catalog.imports.jobs import forget_old_files
from planner.accounts.limits import forget_usage
from planner.accounts.mail import forget_mail
from planner.builds.services import expire_builds
from planner.common.uploads import forget_kept_uploads


def tidy(*, now: datetime) -> None:
    expire_builds(now=now)
    Session.objects.filter(expire_date__lt=now).delete()
    forget_usage(now=now)
    forget_old_files(now=now)
    forget_mail(now=now)
    forget_kept_uploads(now=now)


def tidy_hourly() -> NoReturn:
    while True:
        try:
            tidy(now=timezone.now())
        except Exception:
            logging.getLogger(__name__).exception("Housekeeping failed; it runs again in an hour.")
        finally:
            connection.close()
        time.sleep(3600)
