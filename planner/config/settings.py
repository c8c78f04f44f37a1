"""One settings file, fed by the environment. docs/deployment.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from csp.constants import NONE, SELF

from planner.config.private_files import protect_data_folder, protect_database
from planner.config.secret import stored_secret

env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent.parent
# A wheel carries templates and fixtures inside the package; a checkout has them beside it.
CONTENT_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
FIXTURES_DIR = CONTENT_DIR / "fixtures"
DATA_DIR = Path(env.str("RIGPLAN_DATA_DIR", "") or platformdirs.user_data_dir("rigplan")).resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
protect_data_folder(DATA_DIR)

SECRET_KEY = env.str("RIGPLAN_SECRET_KEY", "") or stored_secret(DATA_DIR / "secret-key")
DEBUG = env.bool("RIGPLAN_DEBUG", False)
VISITORS_ALLOWED = env.bool("RIGPLAN_VISITORS", True)
# Requests a minute from one address, for people who are not signed in.
VISITOR_LIMITS = {"create": 30, "edit": 600, "compute": 300, "search": 20, "mail": 3}
if not env.bool("RIGPLAN_LIMITS", True):
    VISITOR_LIMITS = {}

SITE_URL = env.str("RIGPLAN_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("RIGPLAN_HOSTS", default=[])]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
BEHIND_PROXY = SITE_URL.startswith("https://")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "rigplan.sqlite3"}
    }
DATABASES["default"].update(CONN_MAX_AGE=60, CONN_HEALTH_CHECKS=True)
USES_SQLITE = DATABASES["default"]["ENGINE"].endswith("sqlite3")
if USES_SQLITE:
    protect_database(DATABASES["default"]["NAME"])
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,  # Long enough for an import to publish.
        # With less than FULL, a power cut can take back an issued quote and free its number.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }

# Processes for slow work, for each server process. With 0, it runs in the request's own thread.
WORKERS = max(env.int("RIGPLAN_WORKERS", 3), 0)
# How many requests may wait for them at once: fewer than `rigplan serve` has threads.
WORKER_PLACES = max(env.int("RIGPLAN_WORKER_PLACES", 48 if USES_SQLITE else 12), 1)

# The quote editor sends six fields for each of an option's lines.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2500

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_filters",
    "django_htmx",
    "ninja",
    "template_partials",
    "catalog",
    "catalog.imports",
    "catalog.reference",
    "planner.accounts",
    "planner.shop",
    "planner.builds",
    "planner.quotes",
    "planner.handover",
    "planner.products",
    "planner.advisor",
    "planner.ops",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "planner.config.middleware.never_stored",
    "planner.workers.middleware.SlowWorkMiddleware",
    "planner.api.middleware.refusals_as_json",
    "planner.config.middleware.refuse_nul",
    "planner.ops.middleware.refuse_large_bodies",
    "planner.ops.middleware.refuse_writes_during_restore",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "planner.shop.switches.hide_prices",
    "planner.accounts.middleware.sign_in_whole_page",
    "planner.accounts.middleware.VisitorGate",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "planner.config.urls"
WSGI_APPLICATION = "planner.config.wsgi.application"
FORM_RENDERER = "planner.config.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [CONTENT_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "planner.accounts.context.navigation",
                "planner.quotes.views.news.navigation",
                "planner.quotes.branding.context",
                "planner.shop.switches.context",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
# Files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "planner.accounts.backend.RoleBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_CLIENT_IP_CALLABLE = "planner.accounts.address.client_address"
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
SESSION_COOKIE_AGE = 90 * 24 * 3600
LOGIN_URL = "/accounts/sign-in/"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"

EMAIL_BACKEND = "planner.accounts.mail.PrivateFileBackend"
EMAIL_TIMEOUT = 10
MAIL_IS_SET_UP = bool(env.str("RIGPLAN_EMAIL_URL", ""))
if MAIL_IS_SET_UP:
    vars().update(env.email_url("RIGPLAN_EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("RIGPLAN_EMAIL_FROM", "rigplan@localhost")

LOCALE_PATHS = [DATA_DIR / "locale"]
LANGUAGE_CODE = env.str("RIGPLAN_LANGUAGE", "en-us")
TIME_ZONE = env.str("RIGPLAN_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacted": {"class": "planner.config.logs.RedactingFormatter"}},
    "filters": {"host_setting": {"()": "planner.config.logs.HostSettingFilter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacted"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Django gives these two handlers of their own, which would print addresses whole.
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.server": {"handlers": [], "level": "INFO", "propagate": True},
        "django.security.DisallowedHost": {"filters": ["host_setting"]},
    },
}
