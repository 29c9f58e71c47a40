"""What the activity page says of preferences."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from core.models import Agent, AuditEntry
from core.principal import Actor, Principal
from core.records import sentences
from core.records.activity_rows import Feed, Subject, Wording, by_target, given_in_rounds
from core.records.sentences import REQUESTS, Sentence
from core.templatetags.untrusted import value_as_text
from preferences import labels, queries
from preferences.activity import PreferenceActivity
from preferences.key_schemas import Schema
from preferences.models import Action, Proposal

LONGEST_VALUE = 80
PREFERENCES = ngettext_lazy("%d preference", "%d preferences")
CHANGES = ngettext_lazy("%d change of preference", "%d changes of preference")
WORDING = {
    PreferenceActivity.PROPOSAL_CREATED: Wording(sentences.PROPOSED, CHANGES),
    PreferenceActivity.PROPOSAL_CONFIRMED: Wording(sentences.CONFIRMED, CHANGES),
    PreferenceActivity.PROPOSAL_DECLINED: Wording(sentences.DECLINED, CHANGES),
    PreferenceActivity.PROPOSAL_EXPIRED: Wording(sentences.EXPIRED, REQUESTS),
    PreferenceActivity.PROPOSAL_STALE: Wording(sentences.OUTDATED, REQUESTS),
    PreferenceActivity.PROPOSAL_SUPERSEDED: Wording(sentences.OUTDATED, REQUESTS),
    PreferenceActivity.SET: Wording(sentences.CHANGED, PREFERENCES),
    PreferenceActivity.CLEAR: Wording(sentences.CHANGED, PREFERENCES),
    PreferenceActivity.RESET: Wording(sentences.CHANGED, PREFERENCES),
    PreferenceActivity.FORGOTTEN: Wording(sentences.DELETED, PREFERENCES),
    PreferenceActivity.OVERRIDDEN: Wording(
        Sentence(_("%(who)s locked a preference, which overrides your choice."))
    ),
}


def describe(who: Principal, entries: Sequence[AuditEntry]) -> Iterator[tuple[AuditEntry, Subject]]:
    proposals = Proposal.objects.visible_to(who)
    writes = [one for one in entries if "proposal" in one.details and one.target_kind == "user_preference"]
    written = {
        str(one.pk): one for one in proposals.filter(pk__in=[one.details["proposal"] for one in writes])
    }
    asked = by_target(entries, "proposal", proposals)
    asked += [(one, written[one.details["proposal"]]) for one in writes if one.details["proposal"] in written]
    locks = [one for one in entries if one.action == PreferenceActivity.OVERRIDDEN]
    agent_ids = {proposal.agent_id for _entry, proposal in asked} | {
        UUID(one.details["agent"]) for one in locks
    }
    agents, schemas = Agent.objects.visible_to(who).in_bulk(agent_ids), queries.schemas_of(who, agent_ids)

    for entry, proposal in asked:
        schema, agent = schemas.get((proposal.agent_id, proposal.key), {}), agents.get(proposal.agent_id)
        name = f"{labels.title_of(schema) or proposal.title}: {_change(proposal, schema)}"
        cancelled = entry.action == PreferenceActivity.PROPOSAL_DECLINED and proposal.origin == Actor.PERSON
        wording = Wording(sentences.CANCELLED, CHANGES) if cancelled else None
        yield entry, Subject(name, proposal.confirm_path, [], agent.label if agent else "", wording)
    for entry in locks:
        agent, key = agents.get(UUID(entry.details["agent"])), entry.details["key"]
        if agent and (agent.pk, key) in schemas:
            url = reverse("preferences:edit", args=[agent.namespace, agent.name, key])
            yield entry, Subject(labels.title_of(schemas[agent.pk, key]) or key, url, [], agent.label)
        else:
            yield entry, Subject(key)


def feeds(who: Principal) -> Iterator[Feed]:
    yield given_in_rounds(who, "preferences", PREFERENCES, list, is_routine=True)


def _change(proposal: Proposal, schema: Schema) -> StrOrPromise:
    if proposal.action == Action.SET:
        return Truncator(value_as_text(labels.labelled(schema, proposal.value))).chars(LONGEST_VALUE)
    if proposal.forgets:
        return _("Forget, with its history")
    return _("cleared") if proposal.action == Action.CLEAR else _("reset")
