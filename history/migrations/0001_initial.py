import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import pgvector.django.vector
from django.db import migrations, models

import core.ids
import history.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0014_chat_history"),
    ]

    operations = [
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("agent_name", models.CharField(max_length=201, verbose_name="agent")),
                ("project", models.CharField(blank=True, max_length=200)),
                ("chat", models.CharField(max_length=300)),
                ("session_id", models.UUIDField(blank=True, null=True)),
                ("round_id", models.UUIDField(blank=True, null=True)),
                ("external_id", models.CharField(blank=True, max_length=255)),
                ("key", models.CharField(blank=True, db_collation="C", max_length=32)),
                ("said_at", models.DateTimeField()),
                ("text", models.TextField()),
                ("left_out", models.PositiveIntegerField(default=0)),
                ("requested", models.BooleanField(default=False)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.person",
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
            name="Pack",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("agent_name", models.CharField(max_length=201, verbose_name="agent")),
                ("project", models.CharField(blank=True, max_length=200)),
                ("embedded_with", models.CharField(max_length=200)),
                ("entries", models.BinaryField()),
                ("keywords", models.BinaryField()),
                ("sketches", models.BinaryField()),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.person",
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
            name="Excerpt",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("agent_name", models.CharField(max_length=201, verbose_name="agent")),
                ("project", models.CharField(blank=True, max_length=200)),
                ("said_at", models.DateTimeField()),
                ("start", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("entry", models.BinaryField()),
                ("keywords", models.BinaryField()),
                ("embedding", pgvector.django.vector.VectorField(null=True)),
                ("embedding_model", models.CharField(blank=True, max_length=200)),
                ("shuffled", models.PositiveIntegerField(default=history.models._chance)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.person",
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
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="excerpts",
                        to="history.message",
                    ),
                ),
                (
                    "pack",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="excerpts",
                        to="history.pack",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PackingJob",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("lease_id", models.UUIDField(editable=False, null=True)),
                ("leased_until", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "owner",
                    models.OneToOneField(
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
            name="Choice",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("agent_name", models.CharField(blank=True, max_length=201, verbose_name="agent")),
                ("is_on", models.BooleanField()),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.person",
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
                "indexes": [models.Index(fields=["tenant", "id"], name="choice_by_tenant")],
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "agent_name"), name="one_history_choice")
                ],
            },
        ),
        migrations.CreateModel(
            name="DeletedKey",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("key", models.CharField(db_collation="C", max_length=32)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.person",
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
                "indexes": [models.Index(fields=["tenant", "id"], name="deleted_key_by_tenant")],
                "constraints": [models.UniqueConstraint(fields=("owner", "key"), name="key_deleted_once")],
            },
        ),
        migrations.CreateModel(
            name="HistoryRequest",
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
                ("action", models.CharField(choices=[("keep", "Keep"), ("forget", "Forget")], max_length=8)),
                (
                    "message_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), blank=True, default=list, size=None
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
                "abstract": False,
                "indexes": [
                    models.Index(fields=["tenant", "id"], name="historyrequest_by_tenant"),
                    models.Index(
                        condition=models.Q(("status", "pending")),
                        fields=["tenant", "expires_at"],
                        name="historyrequest_pending",
                    ),
                    models.Index(
                        condition=models.Q(("session_id__isnull", False), ("status", "pending")),
                        fields=["session_id"],
                        name="historyrequest_in_session",
                    ),
                    models.Index(
                        condition=models.Q(("status", "confirmed"), _negated=True),
                        fields=["tenant", "decided_at"],
                        name="historyrequest_unconfirmed",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("action", "keep"), ("status", "pending")),
                        fields=("owner", "agent_name"),
                        name="history_asked_once",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["tenant", "id"], name="message_by_tenant"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["tenant", "said_at"], name="message_by_age"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["owner", "said_at"], include=("tenant",), name="message_by_time"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("key", ""), _negated=True), fields=["owner", "key"], name="message_by_key"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["session_id", "said_at"], name="message_by_session"),
        ),
        migrations.AddIndex(
            model_name="pack",
            index=models.Index(fields=["tenant", "id"], name="pack_by_tenant"),
        ),
        migrations.AddIndex(
            model_name="pack",
            index=models.Index(fields=["owner"], name="pack_by_owner"),
        ),
        migrations.AddIndex(
            model_name="excerpt",
            index=models.Index(fields=["tenant", "id"], name="excerpt_by_tenant"),
        ),
        migrations.AddIndex(
            model_name="excerpt",
            index=models.Index(fields=["owner", "shuffled"], name="excerpt_sample"),
        ),
        migrations.AddIndex(
            model_name="excerpt",
            index=models.Index(condition=models.Q(("pack", None)), fields=["owner"], name="loose_excerpts"),
        ),
        migrations.AddIndex(
            model_name="excerpt",
            index=models.Index(
                condition=models.Q(("pack__isnull", False)), fields=["pack"], name="packed_excerpts"
            ),
        ),
        migrations.AddIndex(
            model_name="excerpt",
            index=models.Index(fields=["embedding_model", "tenant"], name="excerpt_by_model"),
        ),
        # A search reads every loose vector and every pack, so the first stay in their rows, and neither is
        # compressed.
        migrations.RunSQL(
            [
                "ALTER TABLE history_excerpt SET (toast_tuple_target = 8160), ALTER embedding SET STORAGE MAIN",
                "ALTER TABLE history_pack ALTER entries SET STORAGE EXTERNAL, "
                "ALTER keywords SET STORAGE EXTERNAL, ALTER sketches SET STORAGE EXTERNAL",
            ],
            migrations.RunSQL.noop,
        ),
    ]
