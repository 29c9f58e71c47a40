"""Whether an embedding may take its time: a request must not wait for a cold model, and a worker should."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from celery import current_task

_patient = ContextVar("patient", default=False)


@contextmanager
def patiently() -> Iterator[None]:
    """For commands and start-up. A worker's task is patient without it."""
    token = _patient.set(True)
    try:
        yield
    finally:
        _patient.reset(token)


def is_patient() -> bool:
    return _patient.get() or bool(current_task)
