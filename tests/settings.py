"""The product's settings, with a throwaway data folder no limits on visitors and a cheap hash."""

import atexit
import os
import shutil
import tempfile

_data_dir = os.environ["RIGPLAN_DATA_DIR"] = tempfile.mkdtemp(prefix="rigplan-test-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
os.environ["RIGPLAN_LIMITS"] = "off"
os.environ["RIGPLAN_WORKERS"] = "0"

from planner.config.settings import *  # noqa: E402, F403
from planner.config.settings import DATA_DIR, DATABASES, USES_SQLITE  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Looks static files up on demand, instead of listing them for every test client.
WHITENOISE_AUTOREFRESH = True

DATABASES["default"]["CONN_MAX_AGE"] = 0
if USES_SQLITE:
    # A file, so that threads and the live server lock as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    # With room for the starter catalog, a test that is rolled back writes nothing to disk.
    DATABASES["default"]["OPTIONS"]["init_command"] += (
        "; PRAGMA synchronous=OFF; PRAGMA cache_size=-65536; PRAGMA temp_store=MEMORY"
    )
