"""The project's settings, on a data folder of this test run's own."""

import gc
import os
import tempfile

gc.set_threshold(50_000)  # by default, the collector walks all of Django again and again

for _variable in ("DATABASE_URL", "DATABASE_OWNER_URL", "BROKER_URL", "SAYSO_PUBLIC_URL", "SAYSO_S3_BUCKET"):
    os.environ.pop(_variable, None)
os.environ["SAYSO_DATA_DIR"] = tempfile.mkdtemp(prefix="sayso-tests-")

from config.settings import *  # noqa: E402, F403
from materials.parsing.sandbox import is_confined  # noqa: E402

ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LOGGING["loggers"]["sayso.requests"]["level"] = "WARNING"  # noqa: F405
SAYSO_PARSE_UNCONFINED = not is_confined()  # the suite also runs on a kernel without Landlock
WHITENOISE_AUTOREFRESH = True  # or every test client would index the static files afresh
