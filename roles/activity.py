"""What the audit trail records about roles and prompts."""

from django.utils.translation import gettext_lazy as _

from core.models.records import Activity
from core.records.activity_rows import Wording
from core.records.sentences import Sentence


class RoleActivity(Activity):
    AGENT_ROLES_DECLARED = "agent.roles_declared", "Agent’s roles declared"
    DECLARED = "role.declared", "Role declared"
    UNDECLARED = "role.undeclared", "Role removed"
    CONFIGURED = "role.configured", "Assistant’s role changed"
    REMOVED = "role.removed", "Assistant’s role reset"
    PROMPT_SET = "prompt.set", "Prompt saved"
    PROMPT_REMOVED = "prompt.removed", "Prompt removed"


ROUTINE = frozenset({RoleActivity.CONFIGURED, RoleActivity.REMOVED})
WORDING = dict.fromkeys(ROUTINE, Wording(Sentence(_("%(who)s changed an assistant’s role."))))
