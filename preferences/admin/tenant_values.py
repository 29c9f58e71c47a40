from django.contrib import admin

from core.admin.base import TenantSafeAdmin
from core.admin.operations import DeleteOperation, Done, RowOperation, field_of
from core.admin.site import site
from core.principal import Standing
from core.templatetags.untrusted import show_value
from preferences.actions import declarations
from preferences.admin.values import ValueOperation
from preferences.models import Policy, PreferenceKey


@admin.register(Policy, site=site)
class PolicyAdmin(TenantSafeAdmin[Policy]):
    needs = Standing.DELEGATE
    about = (
        "What a key reads as until a person chooses, or always if it is locked. Set one on the key's page."
    )
    ordering = ["key__agent__namespace", "key__agent__name", "key__position"]
    list_display = ["key", "agent", "shown_value", "state"]
    list_select_related = ["key__agent"]
    list_filter = ["locked"]
    search_fields = ["key__key"]

    def name_of(self, row: Policy) -> str:
        return row.key.key

    def agent(self, policy: Policy) -> str:
        return policy.key.agent.full_name

    @admin.display(description="value")
    def shown_value(self, policy: Policy) -> str:
        return show_value(policy.value)

    def state(self, policy: Policy) -> str:
        if not policy.is_in_force:
            return "Not in force: the key no longer admits it"
        return "Locked" if policy.locked else "People may choose otherwise"


class PolicyOperation(ValueOperation):
    needs = Standing.DELEGATE

    def prepare_for(self, key: PreferenceKey) -> None:
        self.key = key
        policy: Policy | None = getattr(key, "policy", None)
        self.add_value_field(key.schema, policy.value if policy else None)
        self.fields["locked"] = field_of(Policy, "locked", initial=policy and policy.locked)

    def perform(self) -> Done:
        locked = self.cleaned_data["locked"]
        declarations.set_policy(self.who, self.key.agent, self.key.key, self.value, locked=locked)
        return Done("The tenant's value was saved.")


@site.operation(PreferenceKey)
class SetTenantValue(PolicyOperation, RowOperation[PreferenceKey]):
    slug = "tenant-value"
    title = "Set the tenant's value"
    leads = True

    def prepare(self) -> None:
        self.prepare_for(self.row)


@site.operation(Policy)
class EditTenantValue(PolicyOperation, RowOperation[Policy]):
    def prepare(self) -> None:
        self.prepare_for(self.row.key)


@site.operation(Policy)
class DeleteTenantValue(DeleteOperation[Policy]):
    needs = Standing.DELEGATE
    explanation = "People's own choices apply again, and otherwise the key's default."

    def perform(self) -> Done:
        declarations.remove_policy(self.who, self.row.key.agent, self.row.key.key)
        return Done("The tenant's value was deleted.")
