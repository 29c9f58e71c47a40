"""Secrets are stored as digests. These tables say which tenant a request is for, so they precede it."""

from typing import ClassVar
from urllib.parse import urlsplit

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from core.ids import new_id
from core.models.base import OwnedQuerySet, OwnedRow, TenantQuerySet, TenantRow

# A consent address holds its client's `state`, which can run to thousands of characters.
LONGEST_PATH = 8000


class Credential(TenantRow):
    read_before_tenant_is_known = True
    prefix: ClassVar[str]

    digest = models.CharField(max_length=64, editable=False, db_collation="C")

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["digest"], name="%(class)s_digest")]


class Key(Credential):
    label = models.CharField(max_length=200, blank=True)
    last_characters = models.CharField(max_length=4, editable=False)
    last_used_at = models.DateTimeField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta(Credential.Meta):
        abstract = True

    def __str__(self) -> str:
        return f"{self.label} ({self.prefix}…{self.last_characters})".lstrip()


class HostKey(Key):
    prefix = "sayso_hk_"

    objects = TenantQuerySet.as_manager()


class PersonalKey(Key, OwnedRow):
    """Opens one person's own sessions and rounds, with one agent in one role."""

    prefix = "sayso_pk_"

    agent = models.ForeignKey("core.Agent", models.CASCADE, related_name="+")
    role = models.CharField(max_length=100)
    connected_to = models.CharField(
        max_length=2000, blank=True, db_default="", help_text="For a hosted client's connection: its host."
    )
    client_id = models.CharField(max_length=255, blank=True, db_default="", help_text="And its OAuth id.")
    features = ArrayField(
        models.CharField(max_length=50),
        default=list,
        db_default=[],
        blank=True,
        help_text="What its owner ticked.",
    )

    objects = OwnedQuerySet.as_manager()

    class Meta(Key.Meta):
        indexes = [models.Index(fields=["tenant", "id"], name="personalkey_by_tenant")]


class SessionToken(Credential):
    """An agent's credential. With a round, it acts in that round only.

    A round's first token is in the round's own row. Only a repeated request adds one here.
    """

    prefix = "sayso_st_"

    session = models.ForeignKey("core.Session", models.CASCADE, related_name="+")
    round_id = models.UUIDField(null=True, blank=True)
    role = models.CharField(max_length=100)
    expires_at = models.DateTimeField()

    objects = TenantQuerySet.as_manager()

    class Meta(Credential.Meta):
        indexes = [
            models.Index(fields=["tenant", "expires_at"], name="token_by_expiry"),
            models.Index(fields=["tenant", "id"], name="token_by_tenant"),
        ]


class SignInLink(Credential, OwnedRow):
    prefix = "sayso_li_"

    next_path = models.CharField(max_length=LONGEST_PATH)
    # Opened at once and never mailed, so its page may submit itself.
    auto = models.BooleanField(db_default=False)
    locale = models.CharField(max_length=35, blank=True, db_default="")
    # For a link that is only for deciding: the requests that waited on its page when it was made.
    request_ids = ArrayField(models.UUIDField(), null=True, editable=False)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)

    objects = OwnedQuerySet.as_manager()

    class Meta(Credential.Meta):
        indexes = [models.Index(fields=["tenant", "id"], name="link_by_tenant")]

    @property
    def only_deciding(self) -> bool:
        return self.request_ids is not None

    @property
    def page(self) -> str:
        """The path that it leads to, without the query."""
        return urlsplit(self.next_path).path


class InstallationKey(models.Model):
    """Manages tenants and their host keys, and belongs to none."""

    prefix = "sayso_ik_"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False, db_collation="C")
    last_characters = models.CharField(max_length=4, editable=False)
    last_used_at = models.DateTimeField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return f"{self.prefix}…{self.last_characters}"
