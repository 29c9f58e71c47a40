import zlib
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.utils.functional import cached_property
from pydantic_core import from_json, to_json

from core.models.base import OwnedQuerySet, OwnedRow
from core.principal import Actor, Principal


def session_is_live(now: datetime, via: str = "") -> Q:
    still_active = Q((f"{via}idles_at__isnull", True)) | Q((f"{via}idles_at__gt", now))
    return Q((f"{via}ended_at__isnull", True)) & still_active


def round_is_open(now: datetime, via: str = "") -> Q:
    return Q((f"{via}closed_at__isnull", True), (f"{via}expires_at__gt", now))


class SessionQuerySet(OwnedQuerySet["Session"]):
    def visible_to(self, who: Principal) -> Self:
        sessions = super().visible_to(who)
        if who.kind is Actor.PERSONAL_KEY:
            return sessions.filter(personal_key_id=who.credential_id)
        return sessions.filter(pk=who.required_session_id) if who.kind is Actor.AGENT else sessions

    def live(self, now: datetime) -> Self:
        return self.filter(session_is_live(now))


class Session(OwnedRow):
    """One conversation between a person and an agent."""

    agent = models.ForeignKey("core.Agent", models.CASCADE, related_name="sessions")
    personal_key = models.ForeignKey(
        "core.PersonalKey", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    role = models.CharField(max_length=100)
    project_path = models.CharField(max_length=4096, blank=True)
    project = models.CharField(max_length=200, blank=True, db_default="", default="")
    time_zone = models.CharField(max_length=64, blank=True, db_default="", default="")
    external_id = models.CharField(max_length=300, blank=True)
    ephemeral = models.BooleanField(default=False)
    exposed = models.BooleanField(
        default=False, db_default=False, help_text="Its agent may have read an outsider's words."
    )
    idle_seconds = models.PositiveIntegerField(null=True, blank=True)
    last_active_at = models.DateTimeField()
    idles_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = SessionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "agent", "external_id"],
                condition=Q(ended_at__isnull=True) & ~Q(external_id=""),
                name="one_live_session_per_external_id",
            )
        ]
        indexes = [
            models.Index(fields=["tenant", "id"], name="session_by_tenant"),
            models.Index(
                fields=["tenant", "idles_at"], condition=Q(ended_at__isnull=True), name="session_by_idleness"
            ),
            models.Index(
                fields=["tenant", "ended_at"], condition=Q(ended_at__isnull=False), name="ended_sessions"
            ),
            models.Index(fields=["external_id"], condition=~Q(external_id=""), name="session_by_external_id"),
        ]

    def is_live(self, now: datetime) -> bool:
        return self.ended_at is None and (self.idles_at is None or self.idles_at > now)


class ExposedChat(OwnedRow):
    """A digest of an exposed session's external id. It outlives the session, as a transcript does."""

    owner = models.ForeignKey("core.Person", models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64)

    objects = OwnedQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "digest"], name="chat_exposed_once")]
        indexes = [models.Index(fields=["tenant", "id"], name="exposed_chat_by_tenant")]


class RoundQuerySet(OwnedQuerySet["Round"]):
    def visible_to(self, who: Principal) -> Self:
        rounds = super().visible_to(who)
        if who.kind is Actor.PERSONAL_KEY:
            return rounds.filter(session__personal_key_id=who.credential_id)
        return (
            rounds.filter(session_id=who.required_session_id, role=who.role)
            if who.kind is Actor.AGENT
            else rounds
        )

    def open(self, now: datetime) -> Self:
        return self.filter(round_is_open(now))


class Round(OwnedRow):
    """One model turn. `record` says what was delivered, in ids and offsets, never in text.

    Each part of a round declares its own fields of it, and the gateway joins them into one type. The row also
    holds the round's token and its entry in the audit trail, so that opening a round inserts only this.
    """

    owner = models.ForeignKey("core.Person", models.CASCADE, related_name="+", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="rounds")
    role = models.CharField(max_length=100)
    expires_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True)
    read_budget = models.PositiveIntegerField()
    read_used = models.PositiveIntegerField(default=0)
    # The record is mostly ids, which PostgreSQL's own compression hardly shrinks, and zlib halves.
    compressed_record = models.BinaryField(null=True)
    # For queries: the record's fields that are not empty, with each list or object as its length.
    # In a round without a compressed record, it is the whole record.
    summary = models.JSONField(default=dict, db_column="record")
    token_digest = models.CharField(max_length=64, db_default="", editable=False, db_collation="C")
    # As in `AuditEntry`. A round without an actor has a stored entry.
    actor = models.CharField(max_length=16, choices=Actor, db_default="")
    actor_id = models.UUIDField(null=True, blank=True)
    request_id = models.CharField(max_length=64, blank=True, db_default="", db_collation="C")
    details = models.JSONField(db_default={})

    objects = RoundQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(read_used__lte=models.F("read_budget")), name="round_within_budget"
            )
        ]
        indexes = [
            models.Index(fields=["tenant", "id"], name="round_by_tenant"),
            models.Index(fields=["owner", "id"], name="round_by_owner"),
            models.Index(fields=["actor_id"], name="round_by_actor"),
            models.Index(fields=["request_id"], name="round_by_request"),
            models.Index(fields=["session", "role"], condition=Q(closed_at__isnull=True), name="open_rounds"),
        ]

    def is_open(self, now: datetime) -> bool:
        return self.closed_at is None and self.expires_at > now

    @cached_property
    def record(self) -> Any:
        return from_json(zlib.decompress(self.compressed_record)) if self.compressed_record else self.summary

    def set_record(self, record: Mapping[str, Any]) -> None:
        self.compressed_record = zlib.compress(to_json(record))
        self.summary = {
            name: len(value) if isinstance(value, list | tuple | dict) else value
            for name, value in record.items()
            if value
        }
