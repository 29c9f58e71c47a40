from collections.abc import Iterable
from datetime import datetime
from typing import Any, Unpack

from sayso_client import answers, options
from sayso_client._drivers import listing, operation
from sayso_client._steps import Connection, Pages, Steps, path_of
from sayso_client.options import Id


def _has_ended(job: dict[str, Any]) -> bool:
    return job["status"] not in ("pending", "running")


class PeopleRoutes(Connection):
    @listing
    def list_users(self, *, page_size: int | None = None) -> Pages[answers.User]:
        """Everyone about whom anything is stored, newest first."""
        return Pages("/users", {"limit": page_size})

    @operation
    def get_preferences(self, user: str, agent: str) -> Steps[answers.Preferences]:
        return self._json("GET", "/preferences", user=user, agent=agent)

    @operation
    def create_proposal(
        self,
        user: str,
        agent: str,
        key: str,
        value: options.Value | None = None,
        *,
        idempotency_key: str | None = None,
        **fields: Unpack[options.ProposalBody],
    ) -> Steps[answers.Request]:
        """Propose a change, which the person decides at `confirm_url`."""
        body = {"user": user, "agent": agent, "key": key, "value": value, **fields}
        return self._json("POST", "/proposals", body, idempotency_key=idempotency_key)

    @operation
    def create_proposals(
        self,
        user: str,
        agent: str,
        changes: Iterable[options.KeyChange],
        *,
        reason: str = "",
        idempotency_key: str | None = None,
    ) -> Steps[answers.ProposalBatch]:
        """Propose changes in one batch, which the person decides at `confirm_url`."""
        body = {"user": user, "agent": agent, "changes": list(changes), "reason": reason}
        return self._json("POST", "/proposals", body, idempotency_key=idempotency_key)

    @listing
    def list_confirmations(
        self,
        user: str | None = None,
        *,
        status: answers.ConfirmationStatus | None = None,
        page_size: int | None = None,
    ) -> Pages[answers.Confirmation]:
        return Pages("/confirmations", {"user": user, "status": status, "limit": page_size})

    @operation
    def get_confirmation(self, confirmation: Id) -> Steps[answers.Confirmation]:
        return self._json("GET", path_of("confirmations", confirmation))

    @operation
    def wait_for_decision(self, confirmation: Id, *, timeout: float = 300) -> Steps[answers.Confirmation]:
        """A proposal or candidate, once it is no longer pending. Only `confirmed` means yes."""
        return self._poll(
            path_of("confirmations", confirmation), lambda one: one["status"] != "pending", timeout
        )

    @operation
    def create_sign_in_link(
        self, user: str, next_path: str = "/me/", **fields: Unpack[options.SignInLinkBody]
    ) -> Steps[answers.SignInLink]:
        """A link that signs this user in, once. Give it to the person, never to the model."""
        return self._json("POST", "/sign-in-links", {"user": user, "next": next_path, **fields})

    @listing
    def list_intentions(
        self,
        user: str,
        *,
        agent: str | None = None,
        status: answers.IntentionStatus | None = None,
        page_size: int | None = None,
    ) -> Pages[answers.Intention]:
        return Pages("/intentions", {"user": user, "agent": agent, "status": status, "limit": page_size})

    @listing
    def list_due_intentions(
        self, *, agent: str | None = None, page_size: int | None = None
    ) -> Pages[answers.DueIntention]:
        """Every user's wants that a new session could be offered now, without their text."""
        return Pages("/due-intentions", {"agent": agent, "limit": page_size})

    @operation
    def mark_intention(
        self,
        user: str,
        intention: Id,
        status: answers.IntentionStatus | None = None,
        *,
        not_before: datetime | str | None = None,
        date_updated: str | None = None,
    ) -> Steps[answers.Intention]:
        body = {"status": status, "not_before": not_before, "date_updated": date_updated}
        return self._json("PATCH", path_of("intentions", intention), body, user=user)

    @operation
    def create_export(self, user: str) -> Steps[answers.Export]:
        return self._json("POST", "/exports", {"user": user})

    @operation
    def get_export(self, export: Id) -> Steps[answers.Export]:
        return self._json("GET", path_of("exports", export))

    @operation
    def wait_for_export(self, export: Id, *, timeout: float = 300) -> Steps[answers.Export]:
        """The export, once it is done or has failed."""
        return self._poll(path_of("exports", export), _has_ended, timeout)

    @operation
    def download_export(self, export: Id) -> Steps[bytes]:
        """The ZIP."""
        return (yield from self._send("GET", path_of("exports", export, "download"))).content

    @operation
    def create_erasure(self, user: str) -> Steps[answers.Erasure]:
        return self._json("POST", "/erasures", {"user": user})

    @operation
    def get_erasure(self, erasure: Id) -> Steps[answers.Erasure]:
        return self._json("GET", path_of("erasures", erasure))

    @operation
    def wait_for_erasure(self, erasure: Id, *, timeout: float = 300) -> Steps[answers.Erasure]:
        """The erasure, once it is done or has failed."""
        return self._poll(path_of("erasures", erasure), _has_ended, timeout)

    @listing
    def list_audit(
        self, user: str | None = None, *, page_size: int | None = None
    ) -> Pages[answers.AuditEntry]:
        return Pages("/audit", {"user": user, "limit": page_size})
