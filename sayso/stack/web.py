"""The web server: Waitress, in several processes that share one socket.

Waitress reads a whole request before Django sees it, and sends the answer after Django is done. So a slow
client holds no thread. The database's pool decides how many requests work at once, and how many may wait.
"""

import resource
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import connection
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from core.api import problems
from core.database import deadlines
from core.errors import Problem, TooLarge, describe_limit
from core.services import disk, stopping
from gateway.actions import sweeping
from sayso.stack.address import Address
from sayso.stack.fork import Fork
from sayso.stack.supervisor import started, supervise, until_stopped

# Of each process. A request beyond WAITING gets 503, so the spare threads are always free to say so.
CONNECTIONS, WAITING, SPARE_THREADS = 1000, 100, 16
IN_MEMORY_BYTES = 2**20
# The admin's form takes many files at once. Django holds each file, and each other body, to its own limit.
UPLOADS_IN_A_BODY = 20
STOP_SECONDS = 6


def serve(address: Address, processes: int, run_dir: Path) -> None:
    """Listen, and keep the processes that answer running until we are stopped."""
    family = socket.AF_INET6 if ":" in address.ip else socket.AF_INET
    listener = socket.create_server(
        (address.ip, address.port), family=family, dualstack_ipv6=address.ip == "::"
    )
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux then hangs up on a download that nobody reads
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * settings.SAYSO_STALL_SECONDS)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(4 * CONNECTIONS, hard)), hard))
    children = [Fork(f"web-{number}", run_dir, partial(_answer, listener)) for number in range(processes)]
    with until_stopped(quietly=True), started(children):
        supervise(children)


def _answer(listener: socket.socket) -> None:
    """Answer requests until SIGTERM, and then finish those that have begun, and store the journal."""
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)  # where Waitress keeps large bodies
    connection.settings_dict["OPTIONS"]["pool"].update(
        max_size=settings.SAYSO_WEB_THREADS, max_waiting=WAITING
    )
    server = create(get_internal_wsgi_application(), listener)
    signal.signal(signal.SIGTERM, lambda *_: stopping.asked.set())
    loop = threading.Thread(target=server.run, daemon=True)
    loop.start()
    while loop.is_alive() and not stopping.asked.is_set():
        time.sleep(0.1)
    server.accepting, deadline = False, time.monotonic() + STOP_SECONDS
    while time.monotonic() < deadline and any(
        channel.request or channel.requests or channel.total_outbufs_len
        for channel in list(server.active_channels.values())
    ):
        time.sleep(0.02)
    with deadlines.for_a_request():  # a restore may follow, and no sweep before it
        sweeping.run(sweeping.STORING_THE_JOURNAL)


def create(application: Callable[..., Any], listener: socket.socket) -> Any:
    server: Any = create_server(
        application,
        sockets=[listener],
        threads=0,
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        channel_timeout=settings.SAYSO_STALL_SECONDS,
        cleanup_interval=1,
        recv_bytes=2**16,
        inbuf_overflow=IN_MEMORY_BYTES + 1,
        max_request_body_size=UPLOADS_IN_A_BODY * settings.SAYSO_MAX_UPLOAD_BYTES + 2 * IN_MEMORY_BYTES,
        clear_untrusted_proxy_headers=False,  # SECURE_PROXY_SSL_HEADER decides about X-Forwarded-Proto
        log_socket_errors=False,
        ident="",
    )
    server.channel_class = _Channel
    # Waitress would start all its threads, and use each in turn. Those of a pool start only when none is
    # idle, so that the same few do the work. The callback has any error logged.
    threads = ThreadPoolExecutor(settings.SAYSO_WEB_THREADS + WAITING + SPARE_THREADS)
    server.add_task = lambda channel: threads.submit(channel.service).add_done_callback(Future.result)
    return server


class _Request(HTTPRequestParser):
    """Refuses a body that is too large, or that would take the disk's reserve, without storing it."""

    unwanted_bytes = 0

    def received(self, data: bytes) -> int:
        # The rest is read and dropped, since many clients look for an answer only after sending everything.
        if self.unwanted_bytes:
            consumed = min(len(data), self.unwanted_bytes)
            self.unwanted_bytes -= consumed
            self.completed = not self.unwanted_bytes
            return consumed
        consumed = super().received(data)
        to_come = max(0, self.content_length - self.body_bytes_received)
        try:
            self._check(self.body_bytes_received + to_come, to_come)
        except Problem as problem:
            self.close()
            self.error, self.unwanted_bytes, self.completed = _Refusal(problem), to_come, not to_come  # type: ignore[assignment]
        return consumed

    def _check(self, size: int, to_come: int) -> None:
        if size >= self.adj.max_request_body_size:
            limit = "SAYSO_MAX_UPLOAD_BYTES"
            raise TooLarge(f"The body is too large. {describe_limit(limit, 'bytes a file')}", limit=limit)
        if size > IN_MEMORY_BYTES:
            disk.check_room(spooled=to_come)


class _Channel(HTTPChannel):
    parser_class = _Request


class _Refusal:
    """A problem document, in the shape of one of Waitress's errors."""

    def __init__(self, problem: Problem) -> None:
        self.response = problems.respond(problem)

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        response = self.response
        return f"{response.status_code} {response.reason_phrase}", list(response.items()), response.content
