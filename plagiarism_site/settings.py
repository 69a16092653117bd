"""All settings. Those that a site may change come from the environment: see docs/deployment.md."""

import os
from importlib.metadata import distribution
from typing import Any

import dj_database_url

from files.assets import ASSETS
from plagiarism_site import environment

DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = environment.flag("DUIZHAO_DEBUG")

# Encoder and workers

MODEL = os.environ.get("DUIZHAO_MODEL") or "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODEL_CACHE = environment.folder("DUIZHAO_MODEL_CACHE", DATA_DIR / "models" / "cache")
DECISION = os.environ.get("DUIZHAO_DECISION")
DEVICE = os.environ.get("DUIZHAO_DEVICE") or "auto"
CACHE_DIR = DATA_DIR / "cache"
CORPUS_TEXTS = "checker.corpus.sources.corpus_texts"
ACTIVE_MODEL = "checker.matching.in_use.active_model"
FEEDBACK_PAIRS = "checker.matching.feedback.training_pairs"
MATCHING_STAGE_SECONDS = environment.number("DUIZHAO_MATCHING_STAGE_SECONDS", 10)
LEASE_SECONDS = environment.number("DUIZHAO_LEASE_SECONDS", 30)
JOB_SECONDS = environment.number("DUIZHAO_JOB_SECONDS", 3600)

# Address and transport security

_site = environment.site_url()
_https = _site.scheme == "https"
SITE_URL = f"{_site.scheme}://{_site.netloc}"
ALLOWED_HOSTS = [_site.hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_REDIRECT_EXEMPT = [r"^health$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _https
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _https else None
# The site speaks no TLS itself, so https means a proxy.
PROXIES = environment.number("DUIZHAO_PROXIES", 1 if _https else 0)
MAX_UPLOAD_MB = environment.number("DUIZHAO_MAX_UPLOAD_MB", 4096)
SUBMISSION_LIMIT = environment.number("DUIZHAO_SUBMISSION_LIMIT", 600)
CSRF_FAILURE_VIEW = "plagiarism_site.security.refusals.forgery"

# Database, broker and file store

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(os.environ["DATABASE_URL"], conn_max_age=60, conn_health_checks=True)
    if os.environ.get("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "duizhao.sqlite3", "CONN_MAX_AGE": 60}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that starts as a reader cannot wait for the write lock; it fails at once.
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA journal_size_limit=0",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

if os.environ.get("CELERY_BROKER_URL"):
    CELERY_BROKER_URL = os.environ["CELERY_BROKER_URL"]
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 1, "max_retries": 0}
else:
    CELERY_BROKER_URL = f"sqlite:///{DATA_DIR / 'broker.sqlite3'}"
    CELERY_BROKER_TRANSPORT = "plagiarism_site.broker:Transport"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

MEDIA_ROOT = environment.folder("DUIZHAO_FILES_DIR", DATA_DIR / "files")
QUOTA_MB = environment.number("DUIZHAO_QUOTA_MB", 2048)
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if os.environ.get("DUIZHAO_S3_BUCKET"):
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": os.environ["DUIZHAO_S3_BUCKET"],
            "endpoint_url": os.environ.get("DUIZHAO_S3_ENDPOINT"),
        },
    }

# Two million pasted Han characters take 18 MB in a form. A batch holds 5,000 files.
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 5_100
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

# Django

INSTALLED_APPS = [
    "plagiarism_site",
    "checker",
    "files",
    "models_ml",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "plagiarism_site.security.middleware.Headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "plagiarism_site.security.middleware.ApiTokens",
    # These two come before the forgery check, which reads the body.
    "plagiarism_site.security.middleware.Limits",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "plagiarism_site.accounts.middleware.OwnPasswordFirst",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "plagiarism_site.urls"
WSGI_APPLICATION = "plagiarism_site.wsgi.application"
FORM_RENDERER = "files.web.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "files.templatetags.display"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "checker.roles.context",
            ],
        },
    }
]
STATIC_URL = "/static/"
# The API reference's scripts. As an installed app, ninja would be imported by every command.
STATICFILES_DIRS = [ASSETS / "static", str(distribution("django-ninja").locate_file("ninja/static"))]
WHITENOISE_USE_FINDERS = True

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

LANGUAGE_CODE = "zh-hans"
LANGUAGES = [("zh-hans", "中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [ASSETS / "locale"]
TIME_ZONE = os.environ.get("DUIZHAO_TIME_ZONE") or "Asia/Shanghai"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "logging.Formatter" if DEBUG else "plagiarism_site.security.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
