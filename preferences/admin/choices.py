"""What people were asked and what they chose, without the values. Nothing here commits a preference."""

from collections.abc import Iterator

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from core.admin.base import TenantSafeAdmin
from core.admin.confirmations import ConfirmationAdmin
from core.admin.operations import Done, RowOperation
from core.admin.panels import Table
from core.admin.people import PersonField
from core.admin.site import site
from core.models import ConfirmationStatus
from preferences.actions import proposals
from preferences.admin.values import ValueOperation
from preferences.models import Action, Preference, PreferenceKey, Proposal


@admin.register(Proposal, site=site)
class ProposalAdmin(ConfirmationAdmin):
    about = "Only the person sees a proposal's values, and decides. Propose on a key's page."
    when_empty = "No change of a preference has been proposed."
    list_display = ["who_and_when", "agent_name", "key", "origin", "outcome"]
    search_fields = ["owner__external_id", "key", "agent_name"]
    details = [
        "action",
        "expires_at",
        "decided_at",
        "signed_in_by",
        "session_id",
        "round_id",
    ]


@site.panel(Proposal)
def confirmation_link(request: HttpRequest, proposal: Proposal) -> Iterator[Table]:
    if vars(proposal)["outcome"] == ConfirmationStatus.PENDING:
        yield Table("Where the person decides", ["It opens only for them"], [[proposal.confirm_url]])


@admin.register(Preference, site=site)
class PreferenceAdmin(TenantSafeAdmin[Preference]):
    about = "Which preferences people have confirmed. Only they see the values, and only they change them."
    when_empty = "Nobody has confirmed a preference yet."
    list_display = ["key", "owner", "agent", "updated_at"]
    search_fields = ["owner__external_id", "key", "public_id__exact"]
    fields = ["owner", "key", "agent", "updated_at", "set_via_session", "public_id"]

    def name_of(self, row: Preference) -> str:
        return f"{row.owner}, {row.key}"

    def agent(self, preference: Preference) -> str:
        return f"{preference.namespace}/{preference.name}"

    def trail_query(self, row: Preference) -> str:
        # Everyone's preference for one key has the same public id.
        return f"{row.public_id} {row.owner_id}"


@site.operation(PreferenceKey)
class Propose(ValueOperation, RowOperation[PreferenceKey]):
    slug = "propose"
    title = "Propose to a person"
    button = "Propose"
    explanation = "Nothing changes until they confirm it, on their own page."

    def prepare(self) -> None:
        self.fields["user"] = PersonField(self.who)
        self.fields["action"] = forms.TypedChoiceField(
            choices=[
                (Action.SET, "Set it to the value below"),
                (Action.CLEAR, "Clear it, so that it reads as null"),
                (Action.RESET, "Reset it to the tenant's value or the default"),
            ],
            coerce=Action,
            initial=Action.SET,
            widget=forms.RadioSelect,
        )
        self.add_value_field(self.row.schema)
        self.fields["value"].required &= self.takes_value
        self.fields["reason"] = forms.CharField(
            required=False, help_text="Shown to the person as your words."
        )

    @property
    def takes_value(self) -> bool:
        return bool(self.data.get("action", Action.SET) == Action.SET)

    def perform(self) -> Done:
        given = self.cleaned_data
        change = proposals.Change(self.row.key, given["action"], self.value)
        proposal = proposals.propose(self.who, given["user"].pk, self.row.agent, change, given["reason"])
        return Done("The proposal is waiting for the person.", proposal)
