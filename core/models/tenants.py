from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.utils import timezone

from core.ids import new_id
from core.origins import validate_return_url

WEB_ADDRESS = [URLValidator(schemes=["http", "https"])]
DAYS = [MinValueValidator(1), MaxValueValidator(36_500)]
# Providers let people change these or take over a former one, and so sign in as its earlier holder.
CHANGEABLE_CLAIMS = (
    "preferred_username",
    "nickname",
    "name",
    "given_name",
    "middle_name",
    "family_name",
    "upn",
    "unique_name",
)


class Tenant(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    name = models.SlugField(max_length=100, unique=True)
    title = models.CharField(max_length=200, blank=True, help_text="What people see on their pages.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    # `core.actions.appearance` checks and sets these three.
    app_origins = ArrayField(models.CharField(max_length=300), default=list, blank=True)
    accent = models.CharField("accent colour", max_length=7, blank=True)
    logo = models.BinaryField(default=bytes, blank=True)

    sign_in_links = models.BooleanField(
        "allow sign-in links", default=True, help_text="A host that makes sign-in links can act as its users."
    )
    login_url = models.CharField(
        "login URL",
        max_length=2000,
        blank=True,
        validators=WEB_ADDRESS,
        help_text="Signed-out visitors go here with ?next=…, and the host returns them by a sign-in link.",
    )
    return_url = models.CharField(
        "return URL",
        max_length=2000,
        blank=True,
        validators=[validate_return_url],
        help_text="Offered as the way back to the application after a decision.",
    )
    oidc_issuer = models.CharField("OIDC issuer", max_length=2000, blank=True, validators=WEB_ADDRESS)
    oidc_client_id = models.CharField("OIDC client id", max_length=191, blank=True)
    oidc_client_secret = models.CharField("OIDC client secret", max_length=500, blank=True)
    oidc_user_claim = models.CharField(
        "OIDC user claim", max_length=100, default="sub", help_text="The claim that holds the host's user id."
    )

    material_retention_days = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=DAYS,
        help_text="How long kept materials stay. Empty: until deleted.",
    )
    message_retention_days = models.PositiveIntegerField(
        null=True, blank=True, validators=DAYS, help_text="How long chat history stays. Empty: until deleted."
    )
    intention_retention_days = models.PositiveIntegerField(
        default=180, validators=DAYS, help_text="How long granted and dropped intentions stay."
    )
    history_retention_days = models.PositiveIntegerField(
        default=30, validators=DAYS, help_text="How long rounds, ended sessions and events stay."
    )
    audit_retention_days = models.PositiveIntegerField(
        default=365, validators=DAYS, help_text="How long audit entries stay."
    )

    event_offset = models.BigIntegerField(default=0, editable=False)
    last_decayed_at = models.DateTimeField(null=True, editable=False)
    # See `core.records.round_counts`.
    rounds_by_day = models.JSONField(default=dict, db_default={}, editable=False, blank=True)
    rounds_counted_to = models.UUIDField(null=True, editable=False, blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.title or self.name

    @property
    def has_oidc(self) -> bool:
        return bool(self.oidc_issuer and self.oidc_client_id)
