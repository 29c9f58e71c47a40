"""A round's `wait`: holding the request until its materials can be read."""

import threading
import time
from uuid import UUID

from django.conf import settings
from django.db import connection

from core.actions import sessions
from core.database import batches
from core.database.tenancy import in_tenant
from core.errors import NotFound
from core.ids import new_id
from core.models import Session
from core.principal import Principal
from core.services import stopping
from gateway.rounds.shapes import RoundRequest
from materials import queries
from materials.reading import selecting
from materials.reading.sources import Source

POLL_SECONDS = 0.1
# Half of the threads stay free for requests that do not wait.
_waiting_room = threading.BoundedSemaphore(max(1, settings.SAYSO_WEB_THREADS // 2))


def wait_for_materials(who: Principal, session_id: UUID, request: RoundRequest) -> None:
    """Wait, outside any transaction.

    With the waiting room full, or the server stopping, the round opens at once, with its checks.
    """
    if not _waiting_room.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + request.wait
        while not _materials_ready(who.later(), session_id, request) and time.monotonic() < deadline:
            connection.close()  # back to the pool
            if stopping.asked.wait(POLL_SECONDS):
                return
    finally:
        _waiting_room.release()


def _materials_ready(who: Principal, session_id: UUID, request: RoundRequest) -> bool:
    with in_tenant(who.tenant_id):
        session = Session.objects.visible_to(who).live(who.now).filter(pk=session_id).first()
        if session is None:
            return True  # opening the round says what is wrong
        agent = sessions.LiveSession.of(session).agent_in(who, session.role, new_id())
        selector = selecting.Selector(agent, request.materials, request.include, request.collections)
        batches.run_together(selector.reads)
        try:
            selected = selector.select()
        except NotFound:
            return True  # likewise, unless this is a repeat, whose first round has bound the material
        # Only for collections that are named: a sync must not hold up every round that includes `knowledge`.
        if request.collections and queries.is_arriving(
            who, request.collections, searched=bool(request.searched)
        ):
            return False
    return all(
        _is_ready(source, searched=bool(request.searched)) for source in (*selected.named, *selected.of_sets)
    )


def _is_ready(source: Source, *, searched: bool) -> bool:
    """Only a search uses vectors, and they are worth waiting for only while a worker is making them."""
    if source.extraction is None:
        return False
    return not (searched and source.characters and source.extraction.embedded_with == "")
