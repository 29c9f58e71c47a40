import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import core.ids

# A guard against our own bugs, as preferences and memories have.
GUARD = """
CREATE FUNCTION release_only_confirmed_intention() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD.content = NEW.content AND EXISTS (
        SELECT FROM intentions_intentionrequest WHERE id = NEW.intention_id AND status = 'confirmed'
    ) THEN
        RETURN NULL;
    END IF;
    RAISE 'No confirmed request covers this write.' USING ERRCODE = 'integrity_constraint_violation';
END $$;

CREATE TRIGGER needs_a_confirmed_request AFTER UPDATE OF unconfirmed_until, content ON intentions_intention
FOR EACH ROW WHEN (OLD.content <> NEW.content OR OLD.unconfirmed_until IS NOT NULL AND NEW.unconfirmed_until IS NULL)
EXECUTE FUNCTION release_only_confirmed_intention();
"""


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0011_exposed_sessions"),
        ("intentions", "0004_vectors_by_model"),
    ]

    operations = [
        migrations.AddField(
            model_name="intention",
            name="unconfirmed_until",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="intention",
            name="withheld",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.CreateModel(
            name="IntentionRequest",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "waiting"),
                            ("confirmed", "confirmed"),
                            ("declined", "declined"),
                            ("expired", "expired"),
                            ("stale", "out of date"),
                            ("superseded", "replaced by a newer request"),
                            ("withdrawn", "withdrawn"),
                        ],
                        default="pending",
                        max_length=16,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("host", "the application"),
                            ("agent", "the agent"),
                            ("person", "the person"),
                            ("personal_key", "a personal key"),
                            ("installation", "the installation key"),
                            ("operator", "an operator"),
                            ("system", "Sayso"),
                        ],
                        max_length=16,
                    ),
                ),
                ("agent_name", models.CharField(blank=True, max_length=201, verbose_name="agent")),
                ("reason", models.TextField(blank=True)),
                ("session_id", models.UUIDField(blank=True, null=True)),
                ("round_id", models.UUIDField(blank=True, db_index=True, null=True)),
                ("exposed", models.BooleanField(db_default=False, default=False)),
                (
                    "read_material_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), blank=True, default=list, size=None
                    ),
                ),
                ("withheld", models.BooleanField(db_default=False, default=False)),
                ("batch_id", models.UUIDField(blank=True, null=True)),
                ("expires_at", models.DateTimeField()),
                ("decided_at", models.DateTimeField(blank=True, null=True)),
                (
                    "signed_in_by",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("link", "a link from the application"),
                            ("password", "a password"),
                            ("oidc", "single sign-on"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.agent"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.person"
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.tenant",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["tenant", "id"], name="intentionrequest_by_tenant"),
                    models.Index(
                        condition=models.Q(("status", "pending")),
                        fields=["tenant", "expires_at"],
                        name="intentionrequest_pending",
                    ),
                    models.Index(
                        condition=models.Q(("status", "pending")),
                        fields=["session_id"],
                        name="intentionrequest_in_session",
                    ),
                    models.Index(
                        condition=models.Q(("status", "confirmed"), _negated=True),
                        fields=["tenant", "decided_at"],
                        name="intentionrequest_ended",
                    ),
                ],
            },
        ),
        migrations.RunSQL([GUARD], "DROP FUNCTION release_only_confirmed_intention CASCADE"),
    ]
