"""Who acted, by the name that the person knows them by."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from core.models import Agent, AuditEntry, Person, PersonalKey, Round, Session
from core.principal import Actor, Principal
from core.records.activity_rows import name_of_key
from memories.activity import MemoryActivity


class Actors:
    """The names for some entries of one person's trail. Each is fit to open a sentence."""

    def __init__(self, who: Principal, entries: Sequence[AuditEntry]) -> None:
        ids = {entry.actor_id for entry in entries if entry.actor_id}
        self._names = {agent.pk: agent.label for agent in Agent.objects.visible_to(who).filter(pk__in=ids)}
        self._names |= {
            one.pk: str(one) for one in Person.objects.filter(tenant_id=who.tenant_id, pk__in=ids)
        }

        rounds = Round.objects.filter(tenant_id=who.tenant_id, pk__in={one.round_id for one in entries})
        of_colleagues = rounds.exclude(owner_id=who.required_person_id)
        self._colleagues = dict(of_colleagues.values_list("pk", "owner__external_id"))

        # An entry names its key, or else the session or the round that was opened with one.
        keys = {key.pk: name_of_key(key) for key in PersonalKey.objects.visible_to(who)}
        sessions = Session.objects.visible_to(who).filter(
            pk__in={one.details.get("session") for one in entries}
        )
        leads = [
            *sessions.values_list("pk", "personal_key"),
            *rounds.values_list("pk", "session__personal_key"),
            *((pk, pk) for pk in keys),
        ]
        self._applications = {str(lead): keys[key_id] for lead, key_id in leads if key_id in keys}

    def name(self, entry: AuditEntry) -> str:
        name = self._names.get(entry.actor_id) if entry.actor_id else None
        match entry.actor:
            case Actor.PERSON:
                return name or _("A former colleague")
            case Actor.AGENT:
                return self._application(entry) or name or _("A former assistant")
            case Actor.PERSONAL_KEY:
                return self._application(entry) or _("A personal key")
            case Actor.OPERATOR:
                return _("An administrator") + (f" ({name})" if name else "")
            case Actor.HOST | Actor.INSTALLATION:
                return _("The application")
        # The command that imports is the only part of Sayso itself that proposes anything.
        return _("An import") if entry.action == MemoryActivity.PROPOSED else "Sayso"

    def replying_to(self, entry: AuditEntry) -> str | None:
        """For whom an agent read a file that this person had shared."""
        return self._colleagues.get(entry.round_id) if entry.round_id else None

    def _application(self, entry: AuditEntry) -> str | None:
        lead = entry.details.get("through") or entry.details.get("session") or entry.round_id
        return self._applications.get(str(lead))
