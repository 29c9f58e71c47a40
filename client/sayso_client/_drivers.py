"""Runs an operation's steps, blocking or awaited, according to the class that it was called on."""

import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

import anyio
import httpx

from sayso_client._steps import Connection, Pages, Pause, Steps

P = ParamSpec("P")
T = TypeVar("T")

TIMEOUT = httpx.Timeout(60, connect=5)  # longer than a round may wait for its materials


class Blocking(Connection):
    def __init__(
        self,
        url: str | None = None,
        credential: str | None = None,
        *,
        retries: int = 4,
        http: httpx.Client | None = None,
    ) -> None:
        super().__init__(url, credential, retries)
        self._http, self._owns_http = http or httpx.Client(timeout=TIMEOUT), http is None

    def close(self) -> None:
        """Close the connections, unless they belong to an `http` that you passed."""
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, steps: Steps[T]) -> T:
        outcome: object = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as finished:
                result: T = finished.value
                return result
            if isinstance(step, Pause):
                time.sleep(step.seconds)
                outcome = None
                continue
            try:
                outcome = self._http.request(step.method, step.url, **step.options)
            except httpx.TransportError as error:
                outcome = error

    def _iterate(self, pages: Pages[T] | None) -> Iterator[T]:
        while pages:
            results, pages = self._run(self._page(pages))
            yield from results


class Awaiting(Connection):
    def __init__(
        self,
        url: str | None = None,
        credential: str | None = None,
        *,
        retries: int = 4,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        super().__init__(url, credential, retries)
        self._http, self._owns_http = http or httpx.AsyncClient(timeout=TIMEOUT), http is None

    async def aclose(self) -> None:
        """Close the connections, unless they belong to an `http` that you passed."""
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _run(self, steps: Steps[T]) -> T:
        outcome: object = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as finished:
                result: T = finished.value
                return result
            if isinstance(step, Pause):
                await anyio.sleep(step.seconds)
                outcome = None
                continue
            try:
                outcome = await self._http.request(step.method, step.url, **step.options)
            except httpx.TransportError as error:
                outcome = error

    async def _iterate(self, pages: Pages[T] | None) -> AsyncIterator[T]:
        while pages:
            results, pages = await self._run(self._page(pages))
            for result in results:
                yield result


class operation(Generic[P, T]):  # noqa: N801  a decorator, like `property`
    """Makes a method of steps give its result, or on an async class a coroutine for it."""

    def __init__(self, steps: Callable[Concatenate[Any, P], Steps[T]]) -> None:
        self._method = wraps(steps)(
            lambda client, *args, **kwargs: client._run(steps(client, *args, **kwargs))
        )

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Connection | None, owner: type) -> Any:
        return MethodType(self._method, client) if client else self._method


class listing(Generic[P, T]):  # noqa: N801
    """Makes a method give an iterator, or an async one, that fetches each page when it is reached."""

    def __init__(self, pages: Callable[Concatenate[Any, P], Pages[T]]) -> None:
        self._method = wraps(pages)(
            lambda client, *args, **kwargs: client._iterate(pages(client, *args, **kwargs))
        )

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, client: Connection | None, owner: type) -> Any:
        return MethodType(self._method, client) if client else self._method
