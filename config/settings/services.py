"""The database, the broker, file storage and the embedder. Short timeouts make an outage a quick 503."""

from typing import Any

import dj_database_url

from config.settings.environment import installation, number, text

SAYSO_WEB_THREADS = number("SAYSO_WEB_THREADS", 8)
SAYSO_PREPARED_STATEMENTS = bool(number("SAYSO_PREPARED_STATEMENTS", 1))
SAYSO_ALLOW_TEXT_IN_DATABASE_LOG = bool(number("SAYSO_ALLOW_TEXT_IN_DATABASE_LOG", 0))

# A machine that has gone silent is given up within about ten seconds. A slow query is not.
_NETWORK_TIMEOUTS = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
}


def _database(url: str, **options: Any) -> dict[str, Any]:
    database: dict[str, Any] = {
        **dj_database_url.parse(url),
        "ENGINE": "core.database",
        "DISABLE_SERVER_SIDE_CURSORS": True,
    }
    return database | {"OPTIONS": {**_NETWORK_TIMEOUTS, **options, **database.get("OPTIONS", {})}}


DATABASES = {
    "default": _database(
        installation.database_url,
        pool={"min_size": 1, "max_size": SAYSO_WEB_THREADS + 4, "timeout": 2, "reconnect_timeout": 3},
    ),
    "owner": _database(installation.owner_database_url),
}

SAYSO_REDIS_URL = installation.redis_url
CELERY_BROKER_URL = installation.broker_url
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# By default Celery closes the whole pool after each task, and connecting anew costs more than most tasks do.
CELERY_DB_REUSE_MAX = 1000
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_ROUTES = {
    "webhooks.*": {"queue": "webhooks"},
    # Whatever can run for minutes stays off the default queue, where the sweep must never wait.
    "materials.parse": {"queue": "parse"},
    "gateway.export": {"queue": "export"},
    "search.*": {"queue": "embed"},
    **{
        task: {"queue": "embed"}
        for task in (
            "materials.embed",
            "materials.reembed",
            "materials.reindex",
            "materials.pack",
            "history.pack",
            "intentions.decay",
            "gateway.apply_retention",
        )
    },
}
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "gateway.sweep": 10,
        "intentions.decay": number("SAYSO_DECAY_SECONDS", 3600),
        "gateway.apply_retention": 3600,
        "gateway.clear_oauth": 3600,
    }.items()
}

SAYSO_WEBHOOK_ALLOWED_HOSTS = text("SAYSO_WEBHOOK_ALLOWED_HOSTS").lower().replace(",", " ").split()

SAYSO_PARSE_UNCONFINED = bool(number("SAYSO_PARSE_UNCONFINED", 0))
FILE_UPLOAD_HANDLERS = ["materials.uploads.CheckingUploadHandler"]
FILE_UPLOAD_TEMP_DIR = installation.temp_dir
FILE_UPLOAD_PERMISSIONS, FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o600, 0o700
DATA_UPLOAD_MAX_NUMBER_FILES = 200  # in the admin; the handler allows fewer elsewhere
STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "core.services.storage.DurableFolder",
        "OPTIONS": {"location": installation.files_dir},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := text("SAYSO_S3_BUCKET"):
    from botocore.config import Config

    STORAGES["default"] = {
        "BACKEND": "core.services.s3.Bucket",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": text("SAYSO_S3_ENDPOINT_URL") or None,
            "region_name": text("SAYSO_S3_REGION") or None,
            "max_memory_size": 2**20,
            "client_config": Config(connect_timeout=2, read_timeout=7, retries={"max_attempts": 1}),
        },
    }

SAYSO_MODELS_DIR = installation.models_dir
SAYSO_EMBEDDING_MODEL = text("SAYSO_EMBEDDING_MODEL", "ibm-granite/granite-embedding-97m-multilingual-r2")
SAYSO_EMBEDDING_URL = text("SAYSO_EMBEDDING_URL")
SAYSO_EMBEDDING_KEY = text("SAYSO_EMBEDDING_KEY")
SAYSO_EMBEDDING_DIMENSIONS = number("SAYSO_EMBEDDING_DIMENSIONS", 0)
SAYSO_EMBEDDING_QUERY_PREFIX = text("SAYSO_EMBEDDING_QUERY_PREFIX")
SAYSO_EMBEDDING_PASSAGE_PREFIX = text("SAYSO_EMBEDDING_PASSAGE_PREFIX")
SAYSO_EMBEDDING_POOLING = text("SAYSO_EMBEDDING_POOLING").lower()
SAYSO_RERANK_MODEL = text("SAYSO_RERANK_MODEL")
SAYSO_RERANK_URL = text("SAYSO_RERANK_URL")
SAYSO_RERANK_KEY = text("SAYSO_RERANK_KEY")
SAYSO_RERANK_MILLISECONDS = number("SAYSO_RERANK_MILLISECONDS", 2000)
