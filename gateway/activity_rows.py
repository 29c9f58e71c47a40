"""What the activity page says of logins, conversations, tools, groups, keys and exports."""

from collections.abc import Iterator, Sequence

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core.models import Agent, AuditEntry, Group, PersonalKey, Round, Session
from core.principal import Principal, SignInMethod
from core.records import sentences
from core.records.activity import CoreActivity
from core.records.activity_rows import Subject, Wording, by_target, name_of_key
from core.records.sentences import Sentence

_SENTENCES = {
    CoreActivity.PERSON_CREATED: Sentence(_("%(who)s created your record.")),
    CoreActivity.PERSON_SIGNED_IN: Sentence(by_you=_("You signed in.")),
    CoreActivity.PERSON_STANDING_SET: Sentence(_("%(who)s changed your rights.")),
    CoreActivity.PERSON_PASSWORD_ISSUED: Sentence(_("%(who)s gave you a new password.")),
    CoreActivity.PERSON_PASSWORD_CHANGED: Sentence(by_you=_("You changed your password.")),
    CoreActivity.GROUP_MEMBER_ADDED: Sentence(_("%(who)s added you to a group.")),
    CoreActivity.GROUP_MEMBER_REMOVED: Sentence(_("%(who)s removed you from a group.")),
    CoreActivity.PERSONAL_KEY_ISSUED: Sentence(by_you=_("You made a personal key.")),
    CoreActivity.PERSONAL_KEY_REVOKED: Sentence(
        _("%(who)s revoked a personal key."), _("You revoked a personal key.")
    ),
    CoreActivity.CONNECTION_MADE: Sentence(by_you=_("You connected an application.")),
    CoreActivity.CONNECTION_ENDED: Sentence(
        _("%(who)s disconnected an application."), _("You disconnected an application.")
    ),
    CoreActivity.SIGN_IN_LINK_ISSUED: Sentence(_("%(who)s made a sign-in link for you.")),
    CoreActivity.SESSION_OPENED: Sentence(_("%(who)s started a conversation.")),
    CoreActivity.SESSION_RESUMED: Sentence(_("%(who)s resumed a conversation.")),
    CoreActivity.SESSION_MOVED: Sentence(_("%(who)s moved a conversation to another project.")),
    CoreActivity.SESSION_TOKEN_ISSUED: Sentence(_("%(who)s gave an assistant access to a conversation.")),
    CoreActivity.SESSION_ENDED: Sentence(_("%(who)s ended a conversation.")),
    CoreActivity.ROUND_CLOSED: Sentence(_("%(who)s finished a reply.")),
    CoreActivity.TOOL_CALLED: Sentence(_("%(who)s used a tool.")),
    CoreActivity.TOOL_REFUSED: Sentence(_("%(who)s tried a tool, and was refused.")),
    CoreActivity.REPEAT_REMOVED: Sentence(
        _("An assistant’s note was removed, because it repeated a deleted file")
    ),
    CoreActivity.EXPORT_DISCARDED: Sentence(
        _("Export removed, because something in it was deleted or expired")
    ),
    CoreActivity.EXPORT_REQUESTED: Sentence(
        _("%(who)s asked for an export of your data."), _("You asked for an export of your data.")
    ),
    CoreActivity.EXPORT_DOWNLOADED: Sentence(
        _("%(who)s downloaded an export of your data."), _("You downloaded an export of your data.")
    ),
}
WORDING = {action: Wording(sentence) for action, sentence in _SENTENCES.items()} | {
    CoreActivity.DECLINE_UNDONE: Wording(Sentence(by_you=_("You reopened %(what)s.")), sentences.REQUESTS)
}
# These tools read what a round's record does not show, so their calls are no routine step.
SEARCHES = {
    "memory.search": Wording(Sentence(_("%(who)s searched your memories."))),
    "history.search": Wording(Sentence(_("%(who)s searched your chat history."))),
}
TOOLS = {
    "preference.get": _("Read your preferences"),
    "preference.status": _("Read your preferences"),
    "preference.propose": _("Propose changes to your preferences"),
    "memory.search": _("Read your memories"),
    "memory.propose": _("Propose a memory"),
    "memory.forget": _("Ask to forget a memory"),
    "history.search": _("Search your chat history"),
    "history.forget": _("Ask to forget messages"),
    "material.list": _("List your files"),
    "material.read": _("Read a file"),
    "material.search": _("Search your files"),
    "material.cite": _("Check quotations"),
    "material.propose": _("Propose to keep or share a file"),
    "intention.list": _("Read your follow-ups"),
    "intention.log": _("Note a follow-up"),
    "intention.mark": _("Update a follow-up"),
}
_PAGES = {"export": "export", "person": "account", "personalkey": "personal_keys"}


def describe(who: Principal, entries: Sequence[AuditEntry]) -> Iterator[tuple[AuditEntry, Subject]]:
    """A later answer for an entry replaces an earlier one."""
    agents = {str(agent.pk): agent.label for agent in Agent.objects.visible_to(who)}
    for entry in (one for one in entries if one.action in CoreActivity.values):
        if entry.action == CoreActivity.PERSON_SIGNED_IN:
            yield entry, Subject(details=[SignInMethod(entry.details["signed_in_by"]).label])
        elif entry.target_kind == "tool":
            yield entry, _tool(entry)
        elif entry.target_kind == "session":
            yield entry, Subject(assistant=agents.get(entry.details.get("agent"), ""))
        elif entry.target_kind in _PAGES:
            yield entry, Subject(url=reverse(_PAGES[entry.target_kind]))
    for entry, session in by_target(entries, "session", Session.objects.visible_to(who)):
        yield entry, Subject(assistant=agents[str(session.agent_id)])
    rounds = Round.objects.visible_to(who).select_related("session").defer("compressed_record", "summary")
    for entry, round_ in by_target(entries, "round", rounds):
        yield entry, Subject(assistant=agents[str(round_.session.agent_id)])
    for entry, group in by_target(entries, "group", Group.objects.visible_to(who)):
        yield entry, Subject(group.title)
    for entry, key in by_target(entries, "personalkey", PersonalKey.objects.visible_to(who)):
        listed_on = reverse("account" if key.connected_to else "personal_keys")
        yield entry, Subject(name_of_key(key), listed_on, assistant=agents[str(key.agent_id)])


def _tool(entry: AuditEntry) -> Subject:
    if entry.action == CoreActivity.TOOL_CALLED and entry.target_id in SEARCHES:
        return Subject(wording=SEARCHES[entry.target_id])
    return Subject(str(TOOLS.get(entry.target_id, "")))
