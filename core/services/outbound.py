"""Requests to addresses that outsiders choose: webhooks, and the metadata of OAuth clients.

The name is resolved once, and the connection goes to the address that was checked, so a name that changes
its answer gains nothing. No redirect is followed, and no proxy is taken from the environment.
"""

import asyncio
import re
import socket
import ssl
from collections.abc import Mapping
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Literal, NamedTuple

import httpx
from django.conf import settings

SETTING = "SAYSO_WEBHOOK_ALLOWED_HOSTS"
CONNECT_SECONDS = 3
_HOST = re.compile(rb"[\w.:-]+")
_NAT64 = ip_network("64:ff9b::/96")

Reason = Literal["bad_url", "not_https", "private_address", "unknown_host", "no_connection", "timeout"]
EXPLANATIONS: dict[str, str] = {
    "bad_url": "Give an address such as https://example.com/hooks, with no user name or password.",
    "not_https": f"Use https, or have the server's operator list the host in {SETTING}.",
    "private_address": f"The address is private. The server's operator can list its host in {SETTING}.",
    "unknown_host": "The host's name does not resolve.",
    "no_connection": "The connection failed, or the host's certificate is not valid.",
    "timeout": "No answer came in time.",
}


class Failed(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(EXPLANATIONS[reason])
        self.reason = reason


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    is_site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or is_site_local)


def check_url(text: str) -> httpx.URL:
    """Refuse what can be refused without asking the network."""
    try:
        url = httpx.URL(text)
        is_whole = (
            _HOST.fullmatch(url.raw_host)
            and url.host
            and url.scheme in ("http", "https")
            and 0 < (url.port or 1) < 2**16
        )
    except (httpx.InvalidURL, UnicodeError):
        raise Failed("bad_url") from None
    if not is_whole or url.userinfo:
        raise Failed("bad_url")
    if _is_allowed(url):
        return url
    if url.scheme != "https":
        raise Failed("not_https")
    try:
        is_private = not is_public(ip_address(url.host))
    except ValueError:
        is_private = url.host == "localhost"
    if is_private:
        raise Failed("private_address")
    return url


def _is_allowed(url: httpx.URL) -> bool:
    return not {url.host, url.netloc.decode()}.isdisjoint(settings.SAYSO_WEBHOOK_ALLOWED_HOSTS)


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def request(
    method: str, text: str, headers: Mapping[str, str], content: bytes = b"", *, seconds: float, read: int = 0
) -> Reply:
    """One exchange, within `seconds` however slowly the answer comes. At most `read` bytes of it are kept."""
    url = check_url(text)
    try:
        addresses = resolve(url.raw_host.decode())
    except (OSError, UnicodeError):
        raise Failed("unknown_host") from None
    if not (_is_allowed(url) or all(is_public(ip_address(address)) for address in addresses)):
        raise Failed("private_address")
    attempts = [
        httpx.Request(
            method,
            url.copy_with(host=address),
            headers={"Host": url.netloc.decode(), "User-Agent": "Sayso", **headers},
            content=content,
            extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": CONNECT_SECONDS}},
        )
        for address in addresses
    ]
    try:
        return asyncio.run(asyncio.wait_for(_first_reply(attempts, read), seconds))
    except TimeoutError:
        raise Failed("timeout") from None
    except (httpx.TransportError, OSError):
        raise Failed("no_connection") from None


async def _first_reply(attempts: list[httpx.Request], read: int) -> Reply:
    # A bare transport knows neither redirects nor proxies.
    async with httpx.AsyncHTTPTransport(verify=_trusted()) as transport:
        for attempt in attempts:
            try:
                response = await transport.handle_async_request(attempt)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
            content, pieces = b"", response.aiter_raw()
            while len(content) < read and (piece := await anext(pieces, b"")):
                content += piece
            await response.aclose()
            return Reply(response.status_code, response.headers, content[:read])
    raise Failed("no_connection")


@cache
def _trusted() -> ssl.SSLContext:
    return httpx.create_ssl_context()
