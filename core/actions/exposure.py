"""Exposed sessions: those whose agent may have read an outsider's words, such as a file's or a web page's.

What such an agent writes reaches no other session until the person confirms it. The flag never turns off,
because the host's transcript keeps those words.
"""

import hashlib
import math
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Q, QuerySet

from core import domains
from core.database import statements
from core.errors import OverQuota, check_quota, describe_limit
from core.models import ConfirmationStatus, ExposedChat
from core.principal import Principal
from core.records import audit, journal
from core.records.activity import CoreActivity

# Every session of an agent with this feature is exposed.
FEATURE = "exposed"
# The part of a cap that exposed sessions may fill between them.
SHARE = 0.75


def expose(who: Principal, *session_ids: UUID) -> None:
    """Mark sessions as exposed, and with them their owner's other sessions of the same external id."""
    marked = statements.run(
        """
        WITH marked AS (
            UPDATE core_session AS session SET exposed = true FROM core_session AS named
            WHERE named.id = ANY($1::uuid[]) AND session.owner_id = named.owner_id AND NOT session.exposed
              AND (session.id = named.id OR session.external_id = nullif(named.external_id, ''))
            RETURNING session.*
        ), chats AS (
            INSERT INTO core_exposedchat (id, tenant_id, owner_id, created_at, digest)
            SELECT id, tenant_id, owner_id, $2::timestamptz,
                   encode(sha256(convert_to(external_id, 'UTF8')), 'hex')
            FROM marked WHERE external_id <> '' ON CONFLICT DO NOTHING
        )
        SELECT id FROM marked
        """,
        list(session_ids),
        who.now,
    )
    statements.insert_many(
        [audit.entry(who, CoreActivity.SESSION_EXPOSED, "session", pk, person_id=None) for pk in session_ids]
    )
    journal.record(who, CoreActivity.SESSION_EXPOSED, [pk for (pk,) in marked])


def expose_in_hindsight(who: Principal, *session_ids: UUID) -> None:
    """The same on a host's word. That may come after the reading, so it also marks what they have asked."""
    expose(who, *session_ids)
    for kind in domains.confirmation_kinds():
        asked = kind.model._default_manager.filter(session_id__in=session_ids)
        asked.filter(status=ConfirmationStatus.PENDING).update(exposed=True)


def expose_own_session(agent: Principal) -> None:
    if not agent.exposed:
        expose(agent, agent.required_session_id)


def was_exposed(who: Principal, person_id: UUID, external_id: str) -> bool:
    """Whether an earlier session of this person with this external id was exposed."""
    digest = hashlib.sha256(external_id.encode()).hexdigest()
    return ExposedChat.objects.visible_to(who).filter(owner_id=person_id, digest=digest).exists()


def check_cap(
    who: Principal, rows: QuerySet[Any], setting: str, unit: str, advice: str, exposed: Q | None = None
) -> None:
    """Refuse one more of `rows` past a cap, or past an exposed session's share of it.

    Such a session gets half of what the other exposed ones leave of `SHARE`. So neither one of them nor many
    can keep an honest session from asking, and nothing that waits has to be evicted.
    """
    exposed = exposed or Q(exposed=True)
    counts = rows.aggregate(
        total=Count("pk"),
        of_exposed=Count("pk", filter=exposed),
        own=Count("pk", filter=exposed & Q(session_id=who.session_id)),
    )
    check_quota(counts["total"] + 1, setting, unit, advice)
    left_by_others = getattr(settings, setting) * SHARE - (counts["of_exposed"] - counts["own"])
    if who.exposed and counts["own"] >= math.ceil(left_by_others / 2):
        raise OverQuota(
            f"{describe_limit(setting, unit)} This session has had its share of that. {advice}",
            limit=setting,
        )
