"""Where the web server listens."""

import errno
import http.client
import ipaddress
import socket
from contextlib import closing
from dataclasses import dataclass
from typing import Self

from config.installation import InstallationError


@dataclass(frozen=True)
class Address:
    ip: str
    port: int

    @classmethod
    def find_free(cls, host: str, port: int) -> Self:
        """Resolve `host` and prove that the port is free; port 0 picks one."""
        try:
            choices = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            family, *_, address = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
            with socket.socket(family) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind(address)
                return cls(*probe.getsockname()[:2])
        except (OSError, UnicodeError) as error:
            if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
                message = (
                    f"Port {port} on {host} is in use. Stop what uses it, or choose another with --port."
                )
            else:
                message = f"Cannot listen on {host}, port {port}: {error}. Check --host and --port."
            raise InstallationError(message) from error

    @property
    def url(self) -> str:
        """How this machine reaches it."""
        ip = self._local_ip
        return f"http://[{ip}]:{self.port}" if ":" in ip else f"http://{ip}:{self.port}"

    def is_ready(self) -> bool:
        try:
            with closing(http.client.HTTPConnection(self._local_ip, self.port, timeout=3)) as connection:
                connection.request("GET", "/readyz?all=1")
                return connection.getresponse().status == http.HTTPStatus.OK
        except (OSError, http.client.HTTPException):
            return False

    @property
    def _local_ip(self) -> str:
        if ipaddress.ip_address(self.ip).is_unspecified:
            return "::1" if ":" in self.ip else "127.0.0.1"
        return self.ip
