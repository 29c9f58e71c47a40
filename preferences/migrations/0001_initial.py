import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import core.ids
import preferences.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PreferenceKey",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "key",
                    models.CharField(
                        max_length=100,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}\\Z",
                                "Use up to 100 letters, digits, dots, hyphens and underscores, with no dot or hyphen first.",
                            )
                        ],
                    ),
                ),
                (
                    "schema",
                    models.JSONField(
                        help_text='For example {"type": "string", "enum": ["en", "de"], "default": "en"}.'
                    ),
                ),
                ("schema_digest", models.CharField(editable=False, max_length=32)),
                ("position", models.PositiveSmallIntegerField(default=0, editable=False)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="core.agent"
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
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("value", preferences.fields.JSONValueField()),
                (
                    "locked",
                    models.BooleanField(
                        default=False, help_text="A locked value overrides what people chose."
                    ),
                ),
                ("schema_digest", models.CharField(editable=False, max_length=32)),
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
                (
                    "key",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="policy",
                        to="preferences.preferencekey",
                    ),
                ),
            ],
            options={
                "verbose_name": "tenant value",
            },
        ),
        migrations.CreateModel(
            name="Proposal",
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
                ("agent_id", models.UUIDField()),
                ("key", models.CharField(max_length=100)),
                ("title", models.TextField()),
                (
                    "action",
                    models.CharField(
                        choices=[("set", "Set"), ("clear", "Clear"), ("reset", "Reset")], max_length=8
                    ),
                ),
                ("value", preferences.fields.JSONValueField()),
                ("schema_digest", models.CharField(max_length=32)),
                ("old_value", preferences.fields.JSONValueField()),
                (
                    "old_source",
                    models.CharField(
                        choices=[
                            ("locked", "locked by your organisation"),
                            ("user", "your choice"),
                            ("cleared", "cleared by you"),
                            ("tenant", "set by your organisation"),
                            ("default", "the default"),
                            ("unset", "not set"),
                        ],
                        max_length=8,
                    ),
                ),
                ("stale_because", models.CharField(blank=True, max_length=16)),
                ("spent", models.BooleanField(default=False)),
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Preference",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("namespace", models.CharField(max_length=100)),
                ("name", models.CharField(max_length=100)),
                ("key", models.CharField(max_length=100)),
                ("public_id", models.CharField(max_length=38, verbose_name="id")),
                ("value", preferences.fields.JSONValueField()),
                ("schema_digest", models.CharField(max_length=32)),
                ("set_via_session", models.UUIDField(blank=True, null=True)),
                ("updated_at", models.DateTimeField()),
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
                "constraints": [
                    models.UniqueConstraint(
                        fields=("tenant", "owner", "namespace", "name", "key"), name="one_preference_per_key"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="preferencekey",
            constraint=models.UniqueConstraint(fields=("agent", "key"), name="key_once_per_agent"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["tenant", "id"], name="proposal_by_tenant"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("status", "pending")),
                fields=["tenant", "expires_at"],
                name="proposal_pending",
            ),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "pending")),
                fields=("owner", "agent_name", "key", "origin"),
                name="one_pending_proposal_per_origin",
            ),
        ),
    ]
