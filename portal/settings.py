"""Django settings, read from the environment variables that docs/operations.md lists."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.utils.csp import CSP

from ml.core.version import RELEASE
from portal.errors import SetupError
from portal.home import ensure_private_directory, get_home_directory, get_or_create_secret_key
from portal.logs import LOGGING_DICT_CONFIG
from portal.server.database import build_embedded_url, get_data_directory
from portal.zone_files import resolve_system_zone

django_stubs_ext.monkeypatch()
env = environ.Env()
# An empty variable means the default: Compose passes an unset one as an empty string.
env.ENVIRON = {name: value for name, value in os.environ.items() if value}
_PACKAGE_DIRECTORY = Path(__file__).parent

SECRET_KEY = env.str("GAIT_SECRET_KEY", "") or get_or_create_secret_key()
DEBUG = env.bool("GAIT_DEBUG", False)
CLINIC_NAME = env.str("GAIT_CLINIC_NAME", "Gait Portal")
CLINIC_PHONE = env.str("GAIT_CLINIC_PHONE", "")
VIDEO_DAYS = env.int("GAIT_VIDEO_DAYS", 0)
if VIDEO_DAYS < 0:
    raise SetupError("GAIT_VIDEO_DAYS must be a number of days, or 0 to keep videos.")

PUBLIC_URL = env.str("GAIT_PUBLIC_URL", "").rstrip("/")
SITE_URL = PUBLIC_URL or f"http://127.0.0.1:{env.int('GAIT_PORT', 8000)}"
# Set by `serve --demo`. It waives the second factor, so a public URL disables it.
DEMO = env.bool("GAIT_DEMO", False) and not PUBLIC_URL
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
if PUBLIC_URL:
    _public_url_parts = urlsplit(PUBLIC_URL)
    if (
        _public_url_parts.scheme != "https"
        or not _public_url_parts.hostname
        or _public_url_parts.path
    ):
        raise SetupError("GAIT_PUBLIC_URL must look like https://gait.example.org, with no path.")
    ALLOWED_HOSTS.append(_public_url_parts.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _public_url_parts.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_NAME = "__Host-sessionid"
    CSRF_COOKIE_NAME = "__Host-csrftoken"
ALLAUTH_TRUSTED_PROXY_COUNT = 1 if PUBLIC_URL else 0
if _proxy_count := env.str("GAIT_PROXY_COUNT", ""):
    if not _proxy_count.isdecimal():
        raise SetupError("GAIT_PROXY_COUNT must be the number of proxies that add X-Forwarded-For.")
    ALLAUTH_TRUSTED_PROXY_COUNT = int(_proxy_count)

INSTALLED_APPS = [
    "accounts",
    "gait",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.usersessions",
    "django_filters",
    "django_htmx",
    "django_q",
    "drf_spectacular",
    "knox",
    "rest_framework",
]
MIDDLEWARE = [
    "portal.middleware.allow_any_health_check_host",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "portal.middleware.disable_response_caching",
    "portal.middleware.reject_unsafe_charsets",
    "portal.middleware.UploadLimitMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "portal.middleware.identify_streaming_user",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.sessions.session_security_middleware",
    "accounts.middleware.unsaved_forms.UnsavedFormMiddleware",
    "accounts.middleware.time_zones.time_zone_middleware",
    "accounts.middleware.emergency_access.emergency_access_middleware",
    "gait.middleware.audit_requests",
]
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
ROOT_URLCONF = "portal.urls"
WSGI_APPLICATION = "portal.wsgi.application"
# A wheel has the templates inside this package; a checkout has them beside it.
_TEMPLATE_DIRECTORY = _PACKAGE_DIRECTORY / "templates"
if not _TEMPLATE_DIRECTORY.is_dir():
    _TEMPLATE_DIRECTORY = _PACKAGE_DIRECTORY.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_TEMPLATE_DIRECTORY],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "portal.views.get_site_context",
            ]
        },
    }
]

_database_url = env.str("DATABASE_URL", "") or build_embedded_url(get_data_directory())
DATABASES = {
    "default": env.db_url_config(_database_url)
    | {"ENGINE": "portal.postgresql", "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
}
CACHES = {
    # Shared by all web processes, so that the sign-in rate limit applies across them.
    "default": {
        "BACKEND": "accounts.authentication.cache.NonEvictingDatabaseCache",
        "LOCATION": "cache",
    },
    "local": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

# There is no MEDIA_URL: the API's file view authorizes every request for a file.
MEDIA_ROOT = ensure_private_directory("recordings")
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "gait.storage.local.LocalStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _storage_url := env.str("GAIT_STORAGE_URL", ""):
    if not re.fullmatch(
        r"https?://[^:/@]+:[^/@]+@[^/@]+/[\w.-]+/?(\?region=[\w-]+)?", _storage_url
    ):
        raise SetupError("GAIT_STORAGE_URL must look like https://key:secret@host/bucket.")
    if not env.str("GAIT_SECRET_KEY", ""):
        raise SetupError("Machines that share a bucket must also share a GAIT_SECRET_KEY.")
    STORAGES["default"] = {
        "BACKEND": "gait.storage.s3.S3BucketStorage",
        "OPTIONS": {"url": _storage_url},
    }
FILE_UPLOAD_TEMP_DIR = ensure_private_directory("incoming")
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_NUMBER_FILES = 1
STATIC_URL = "/static/"
STATICFILES_DIRS = [_PACKAGE_DIRECTORY / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "accounts.authentication.password_validation.SiteNamePasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "gait:home"
CSRF_FAILURE_VIEW = "accounts.middleware.unsaved_forms.handle_csrf_failure"
SESSION_COOKIE_AGE = 12 * 3600
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_FORMS = {"reset_password": "accounts.forms.account.QueuedPasswordResetForm"}
ACCOUNT_SESSION_REMEMBER = False
ACCOUNT_ADAPTER = "accounts.authentication.adapters.AccountAdapter"
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
MFA_ADAPTER = "accounts.authentication.adapters.MfaAdapter"
# Accept the codes of the adjacent 30 s periods, as RFC 6238 section 5.2 recommends.
MFA_TOTP_TOLERANCE = 1
MFA_TOTP_ISSUER = CLINIC_NAME
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_RECOVERY_CODES_SHOW_ONCE = True

# Mail is written here unless `EMAIL_URL` is set. Files from before it was set remain.
MAIL_DIRECTORY = ensure_private_directory("mail")
if env.str("EMAIL_URL", ""):
    _smtp_config = env.email_url("EMAIL_URL")
    if not _smtp_config["EMAIL_HOST"]:
        raise SetupError("EMAIL_URL must look like smtp+tls://user:password@host:587.")
    _mailer = {
        "BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "OPTIONS": {
            "host": _smtp_config["EMAIL_HOST"],
            "port": _smtp_config["EMAIL_PORT"],
            "username": _smtp_config["EMAIL_HOST_USER"],
            "password": _smtp_config["EMAIL_HOST_PASSWORD"],
            "use_tls": _smtp_config.get("EMAIL_USE_TLS"),
            "use_ssl": _smtp_config.get("EMAIL_USE_SSL"),
            "timeout": 15,
        },
    }
else:
    _mailer = {
        "BACKEND": "django.core.mail.backends.filebased.EmailBackend",
        "OPTIONS": {"file_path": MAIL_DIRECTORY},
    }
MAILERS = {"default": _mailer}
DEFAULT_FROM_EMAIL = env.str("GAIT_MAIL_FROM", "Gait Portal <gait-portal@localhost>")

WORKERS = env.int("GAIT_WORKERS", 1)
BACKGROUND_CLUSTER = "background"
Q_CLUSTER = {
    "name": "gait",
    "orm": "default",
    "broker_class": "gait.tasks.broker.PriorityBroker",
    "cache": "local",
    # `serve` runs one cluster per worker, and restarts one that loses a process.
    "workers": 1,
    "recycle": 10**9,
    # Long enough for the longest video allowed. The retry time must exceed it.
    "timeout": 1800,
    "retry": 1860,
    # Model rows, not queued tasks, record the pending work: see `gait.tasks.maintenance`.
    "ack_failures": True,
    "save_limit": -1,
    "queue_limit": 1,
    "poll": 0.1,
    "catch_up": False,
    "scheduler": False,
    # Two processes, so that mail and maintenance wait neither for each other nor for analyses.
    "ALT_CLUSTERS": {BACKGROUND_CLUSTER: {"workers": 2, "queue_limit": 2, "scheduler": True}},
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "gait.api.authentication.TimeZoneTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "gait.api.parsers.StrictJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "gait.api.pagination.DefaultPagination",
    "EXCEPTION_HANDLER": "gait.api.exceptions.handle_exception",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "PAGE_SIZE": 50,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Gait Portal",
    "VERSION": RELEASE,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "AffectedSideEnum": "accounts.models.Patient.Side",
        "FoundSideEnum": "gait.serializers.gait_types.SIDES",
        "LieEnum": "gait.serializers.gait_types.RANGE_POSITIONS",
    },
}

LANGUAGE_CODE = env.str("GAIT_LANGUAGE", "en-gb")
LOCALE_PATHS = [get_home_directory() / "locale"]
TIME_ZONE = resolve_system_zone(env.str("GAIT_TIME_ZONE", "UTC"))

LOGGING = LOGGING_DICT_CONFIG
