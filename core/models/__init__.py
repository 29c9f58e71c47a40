from core.models.agents import Agent, AgentGroupGrant, AgentUserGrant
from core.models.base import OwnedQuerySet, OwnedRow, TenantQuerySet, TenantRow
from core.models.confirmations import Confirmation, ConfirmationQuerySet, ConfirmationStatus
from core.models.credentials import HostKey, InstallationKey, PersonalKey, SessionToken, SignInLink
from core.models.files import StoredFile
from core.models.people import Account, Group, Person
from core.models.queue_places import QueuePlace
from core.models.records import AuditEntry, Event, IdempotencyRecord, JournalEntry, StoredEntry
from core.models.sessions import ExposedChat, Round, Session
from core.models.tenants import Tenant

__all__ = [
    "Account",
    "Agent",
    "AgentGroupGrant",
    "AgentUserGrant",
    "AuditEntry",
    "Confirmation",
    "ConfirmationQuerySet",
    "ConfirmationStatus",
    "Event",
    "ExposedChat",
    "Group",
    "HostKey",
    "IdempotencyRecord",
    "InstallationKey",
    "JournalEntry",
    "OwnedQuerySet",
    "OwnedRow",
    "Person",
    "PersonalKey",
    "QueuePlace",
    "Round",
    "Session",
    "SessionToken",
    "SignInLink",
    "StoredEntry",
    "StoredFile",
    "Tenant",
    "TenantQuerySet",
    "TenantRow",
]
