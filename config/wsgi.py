import os
from collections.abc import Callable, Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

_django = get_wsgi_application()
_UNKNOWN_LENGTH = str(2**40)


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
    # Django reads a body of unknown length as empty. The server ends the stream, and our limits bound it.
    chunked = "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower()
    if chunked and environ["PATH_INFO"].startswith(("/api/", "/mcp")):
        environ["CONTENT_LENGTH"] = _UNKNOWN_LENGTH
    return _django(environ, start_response)
