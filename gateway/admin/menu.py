"""What the menu lists, and which of the trail's targets are shown by name."""

from django.db.models import F

from core.admin.menu import Entry
from core.admin.site import site
from core.models import Agent, AuditEntry, Group, HostKey, Person, Round, Session, Tenant
from gateway.admin.refusals import REFUSED_ROUNDS
from materials.admin.library import REVIEW_QUEUE, readable_name
from materials.models import Collection, Material
from preferences.models import Policy, PreferenceKey, Proposal
from roles.models import DeclaredRole, PromptTemplate, RoleConfiguration
from webhooks.models import Webhook

site.menu = {
    "Knowledge": [
        Entry(
            Material,
            "Review queue",
            REVIEW_QUEUE,
            about="These reach nobody's rounds until you publish them.",
            when_empty="Nothing waits for review. New documents, and files that people offer, appear here.",
        ),
        Entry(Collection),
        Entry(Material),
    ],
    "Support": [
        Entry(Person),
        Entry(Session),
        Entry(Round),
        Entry(
            AuditEntry,
            "Refused rounds",
            REFUSED_ROUNDS,
            about="The application asked for these, and got an error.",
            when_empty="No round has been refused.",
        ),
        Entry(AuditEntry),
    ],
    "Agents": [
        Entry(Agent),
        Entry(PreferenceKey),
        Entry(DeclaredRole, "Roles"),
        Entry(RoleConfiguration),
        Entry(PromptTemplate),
    ],
    "Tenant": [
        Entry(Tenant, "Settings", is_own_tenant=True),
        Entry(HostKey),
        Entry(Group),
        Entry(Webhook),
    ],
}

site.names |= {
    Material: readable_name,
    Collection: lambda who: F("name"),
    PromptTemplate: lambda who: F("name"),
    DeclaredRole: lambda who: F("role"),
    PreferenceKey: lambda who: F("key"),
    Policy: lambda who: F("key__key"),
    Proposal: lambda who: F("key"),
}
