"""Ending and deleting the things that reach into several domains."""

from collections import Counter
from collections.abc import Collection
from functools import partial
from uuid import UUID

from django.contrib.auth.models import Group as AuthGroup

from core.actions import sessions
from core.database.tenancy import in_own_transaction, retry_races
from core.errors import Unavailable
from core.models import Agent, HostKey, Person, Session, StoredFile, Tenant
from core.principal import Principal
from core.records import audit
from core.records.activity import CoreActivity
from core.services import files
from gateway.actions import erasure
from materials.actions import deletion
from materials.models import Material


def end_session(who: Principal, session: Session) -> None:
    sessions.mark_ended(who, session)
    deletion.delete_materials(who, Material.objects.filter(session=session), on_purpose=False)


def end_sessions_again(who: Principal, session_ids: Collection[UUID]) -> None:
    for session in Session.objects.visible_to(who).filter(pk__in=session_ids, ended_at=None):
        end_session(who, session)


def delete_agent(who: Principal, agent: Agent) -> None:
    """Delete an agent with its sessions and intentions. People's preferences and kept materials stay."""
    deletion.delete_materials(who, Material.objects.filter(session__agent=agent), on_purpose=False)
    audit.record(who, CoreActivity.AGENT_DELETED, agent, name=agent.full_name)
    agent.delete()


def delete_tenant(tenant: Tenant) -> Counter[str]:
    """Delete a tenant with all its data. Call it outside any transaction, and again after a failure."""
    who = Principal.system(tenant.pk)
    # Or its host would go on adding people while they are erased.
    HostKey.objects.visible_to(who).filter(revoked_at=None).update(revoked_at=who.now)
    counts: Counter[str] = Counter()
    # Workers may still be writing to the tenant, so any step can lose a race.
    for person in Person.objects.visible_to(who):
        counts.update(retry_races(tenant.pk, partial(erasure.erase_now, who, person)), people=1)
    counts.update(_delete_documents(who))
    _discard_files(who)
    _delete_the_rest(who)
    return counts


@in_own_transaction
def _delete_documents(who: Principal) -> dict[str, int]:
    documents = Material.objects.filter(collection__isnull=False)
    counts = {"materials": documents.count(), "agents": Agent.objects.visible_to(who).count()}
    deletion.delete_materials(who, documents, on_purpose=False)
    return counts


@in_own_transaction
def _discard_files(who: Principal) -> None:
    files.discard(who.tenant_id, list(StoredFile.objects.visible_to(who).values_list("pk", flat=True)))


@in_own_transaction
def _delete_the_rest(who: Principal) -> None:
    Tenant.objects.select_for_update().filter(pk=who.tenant_id).first()  # no person is added meanwhile
    if StoredFile.objects.visible_to(who).exists():
        raise Unavailable(
            "File storage is down, so some files remain. Delete the tenant again once it is back."
        )
    AuthGroup.objects.filter(tenant_group__tenant=who.tenant_id).delete()
    Tenant.objects.filter(pk=who.tenant_id).delete()
