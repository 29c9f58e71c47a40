"""Every setting comes from the environment, and has a default that works on a laptop."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext

from config.settings.environment import installation, text
from config.settings.limits import *  # noqa: F403
from config.settings.oauth import *  # noqa: F403
from config.settings.services import *  # noqa: F403
from config.settings.signing_in import *  # noqa: F403

django_stubs_ext.monkeypatch()

DEBUG = False
SECRET_KEY = installation.secret_key
SAYSO_PUBLIC_URL = installation.public_url
SAYSO_METRICS_TOKEN = text("SAYSO_METRICS_TOKEN")

INSTALLED_APPS = [
    "core",
    "search",
    "preferences",
    "memories",
    "roles",
    "materials",
    "history",
    "intentions",
    "webhooks",
    "gateway",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "guardian",
    "oauth2_provider",
]

MIDDLEWARE = [
    "gateway.monitoring.requests.observe",
    "core.middleware.web_request",
    "django.middleware.security.SecurityMiddleware",
    "core.middleware.response_policy",
    "core.middleware.token_paths",
    # Only pages get past this line.
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "core.pages.resending.answer_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "core.pages.language.choose_language",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "axes.middleware.AxesMiddleware",
    "core.middleware.tenant_pages",
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", "English"),
    ("de", "German"),
    ("es", "Spanish"),
    ("fr", "French"),
    ("pt", "Portuguese"),
    ("ja", "Japanese"),
    ("zh-hans", "Simplified Chinese"),
    ("ar", "Arabic"),
]
LANGUAGE_COOKIE_NAME = "sayso_language"

# A wheel carries the templates inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [
            _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["core.pages.stamps"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "gateway.pages.navigation.tabs",
                "core.admin.site.frame",
            ],
        },
    }
]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000  # the confirm form takes up to 200 rows, of several fields each
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "core.Account"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesBackend",
    "core.auth.permissions.BoundaryBackend",
    "django.contrib.auth.backends.ModelBackend",
    "guardian.backends.ObjectPermissionBackend",
]
ANONYMOUS_USER_NAME = None
LOGIN_URL = "login"

_public = urlsplit(SAYSO_PUBLIC_URL)
_https = _public.scheme == "https"
ALLOWED_HOSTS = [
    _public.hostname or "",
    "localhost",
    "127.0.0.1",
    "[::1]",
    *text("SAYSO_ALLOWED_HOSTS").replace(",", " ").split(),
]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
CSRF_COOKIE_NAME, SESSION_COOKIE_NAME = "sayso_csrf", "sayso_login"
SESSION_ENGINE = "core.auth.login_store"
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _https else None
# A back end on the same private network may call without the proxy, and a redirect would drop its body.
SECURE_REDIRECT_EXEMPT = [r"^(api/|mcp|healthz|readyz|metrics)"]
SECURE_HSTS_SECONDS = 31_536_000 if _https else 0
# Whether subdomains are all https, and whether to preload that, is for the owner of the domain to say.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SILENCED_SYSTEM_CHECKS += ["axes.W006"]  # see AXES_LOCKOUT_PARAMETERS
SILENCED_SYSTEM_CHECKS += ["oauth2_provider.W008"]  # gateway.oauth.clients admits http on localhost only

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "core.api.openapi.OperationSchema",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Sayso",
    "DESCRIPTION": "What an AI agent knows about each user, with the user holding the last word.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": ["core.api.openapi.add_variants", "core.api.openapi.add_refusals"],
    "APPEND_COMPONENTS": {
        "securitySchemes": {
            name: {"type": "http", "scheme": "bearer"}
            for name in ("hostKey", "sessionToken", "personalKey", "installationKey")
        }
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "gateway.monitoring.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "sayso.requests": {"level": text("SAYSO_LOG_LEVEL", "INFO").upper()},
        # Its warnings name the username that was typed, which is sometimes a password.
        "axes": {"level": "ERROR"},
        "oauth2_provider.cimd": {"level": "INFO"},  # why a client's metadata document was refused
        "waitress.queue": {"level": "ERROR"},
        # Each request has its own line already.
        "django.request": {"level": "ERROR"},
        "django.security.csrf": {"level": "ERROR"},
    },
}
