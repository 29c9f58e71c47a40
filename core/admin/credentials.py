from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from core.admin.base import TenantSafeAdmin
from core.admin.operations import Done, Operation, RowOperation, field_of
from core.admin.site import site
from core.auth import credentials
from core.models import HostKey, PersonalKey, SessionToken, SignInLink
from core.models.credentials import Key
from core.principal import Standing


class CredentialAdmin(TenantSafeAdmin[Any]):
    needs = Standing.ADMIN


@admin.register(HostKey, site=site)
class HostKeyAdmin(CredentialAdmin):
    about = "A host key lets an application's back end act for the whole tenant."
    when_empty = "None yet. Your application needs one to call Sayso."
    list_display = ["key", "created_at", "last_used_at", "revoked_at"]
    search_fields = ["label"]

    def key(self, key: HostKey) -> str:
        return str(key)


@admin.register(PersonalKey, site=site)
class PersonalKeyAdmin(CredentialAdmin):
    about = "People make these, each for one agent in one role. A hosted MCP client's connection is one too."
    when_empty = "Nobody has made a key or connected an application."
    list_display = ["who_and_when", "agent", "role", "last_used_at", "revoked_at"]
    list_select_related = ["agent"]
    search_fields = ["owner__external_id"]
    details = ["connected_to"]

    def name_of(self, row: PersonalKey) -> str:
        """Its label is the person's own note."""
        return self.who_and_when(row) or ""


@admin.register(SessionToken, site=site)
class SessionTokenAdmin(CredentialAdmin):
    in_menu = False
    about = "Ending a session revokes its tokens."
    list_display = ["created_at", "session", "role", "round_id", "expires_at"]
    list_select_related = ["session"]


@admin.register(SignInLink, site=site)
class SignInLinkAdmin(CredentialAdmin):
    in_menu = False
    list_display = ["who_and_when", "expires_at", "used_at"]
    search_fields = ["owner__external_id"]


@site.operation(HostKey)
class IssueHostKey(Operation):
    title = "Issue a host key"
    button = "Issue"
    needs = Standing.ADMIN

    label = field_of(HostKey, "label", required=True, help_text="Which application will hold it.")

    def perform(self) -> Done:
        key, secret = credentials.issue_host_key(self.who, self.cleaned_data["label"])
        return Done("The key was issued.", key, secrets={"Host key": secret})


@site.operation(HostKey, PersonalKey)
class RevokeKey(RowOperation[Key]):
    slug = "revoke"
    title = button = "Revoke"
    explanation = "The key stops working at once, and cannot be brought back."
    needs = Standing.ADMIN
    destructive = True

    @classmethod
    def suits(cls, request: HttpRequest, row: Key) -> bool:
        return row.revoked_at is None

    def perform(self) -> Done:
        revoke = (
            credentials.revoke_host_key if isinstance(self.row, HostKey) else credentials.revoke_personal_key
        )
        revoke(self.who, self.row.pk)
        return Done("The key was revoked.")
