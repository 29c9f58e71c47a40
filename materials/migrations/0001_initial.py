import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
import pgvector.django.vector
from django.conf import settings
from django.db import migrations, models

import core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("core", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Extraction",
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
                ("version", models.PositiveIntegerField()),
                ("parser", models.CharField(max_length=100)),
                ("parser_version", models.CharField(max_length=100)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "being read"),
                            ("complete", "read in full"),
                            ("partial", "read in part"),
                            ("failed", "could not be read"),
                        ],
                        max_length=16,
                    ),
                ),
                ("failure_code", models.CharField(blank=True, max_length=16)),
                ("failure_message", models.TextField(blank=True)),
                ("gaps", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                ("sections", models.JSONField(default=list)),
                (
                    "recognised",
                    models.BooleanField(
                        default=False, help_text="Some of the text came from OCR or speech recognition."
                    ),
                ),
                ("characters", models.PositiveIntegerField(default=0)),
                ("passage_ends", models.BinaryField(default=bytes)),
                ("keyword_index", models.BinaryField(default=bytes)),
                ("embedded_with", models.CharField(blank=True, max_length=200)),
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
            name="Material",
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
                ("name", models.CharField(max_length=255)),
                ("media_type", models.CharField(max_length=200)),
                ("size", models.PositiveBigIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("source_uri", models.CharField(blank=True, max_length=2000)),
                ("source_time", models.DateTimeField(blank=True, null=True)),
                ("replaces_id", models.UUIDField(blank=True, null=True)),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "lifetime",
                    models.CharField(
                        choices=[
                            ("round", "one reply"),
                            ("session", "one conversation"),
                            ("persistent", "until you delete it"),
                        ],
                        max_length=16,
                    ),
                ),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                ("kept_at", models.DateTimeField(blank=True, null=True)),
                (
                    "scope",
                    models.CharField(
                        choices=[
                            ("private", "not kept"),
                            ("profile", "kept"),
                            ("shared", "shared with the organisation"),
                        ],
                        default="private",
                        max_length=16,
                    ),
                ),
                (
                    "publication",
                    models.CharField(
                        choices=[
                            ("none", "not offered"),
                            ("in_review", "waiting for review"),
                            ("published", "published"),
                            ("rejected", "rejected"),
                            ("withdrawn", "withdrawn"),
                        ],
                        default="none",
                        max_length=16,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "being read"),
                            ("complete", "read in full"),
                            ("partial", "read in part"),
                            ("failed", "could not be read"),
                        ],
                        default="pending",
                        max_length=16,
                    ),
                ),
                (
                    "extraction",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="materials.extraction",
                    ),
                ),
                (
                    "original",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.storedfile"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.person"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="materials",
                        to="core.round",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="materials",
                        to="core.session",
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
                "permissions": [("read_material", "Can read a material's name and text")],
            },
        ),
        migrations.AddField(
            model_name="extraction",
            name="material",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="extractions",
                to="materials.material",
            ),
        ),
        migrations.CreateModel(
            name="Candidate",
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
                (
                    "target",
                    models.CharField(
                        choices=[
                            ("profile", "Keep this file"),
                            ("shared", "Offer this file to your organisation"),
                        ],
                        max_length=16,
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
                (
                    "material",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidates",
                        to="materials.material",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="MaterialGroupGrant",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "content_object",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="materials.material"),
                ),
                ("group", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="auth.group")),
                (
                    "permission",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="auth.permission"),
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
            managers=[
                ("rows", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="MaterialUserGrant",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "content_object",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="materials.material"),
                ),
                (
                    "permission",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="auth.permission"),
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
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            managers=[
                ("rows", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("position", models.PositiveIntegerField()),
                ("start", models.PositiveIntegerField()),
                ("page", models.PositiveIntegerField(blank=True, null=True)),
                ("text", models.TextField()),
                ("embedding", pgvector.django.vector.VectorField(null=True)),
                ("embedding_model", models.CharField(blank=True, max_length=200)),
                (
                    "extraction",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="materials.extraction",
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
            name="Authorisation",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("material_id", models.UUIDField(db_index=True)),
                ("position", models.PositiveSmallIntegerField()),
                ("extraction_id", models.UUIDField(blank=True, null=True)),
                ("delivered", models.JSONField(default=list)),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="authorisations",
                        to="core.round",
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
                    models.UniqueConstraint(fields=("round", "material_id"), name="authorised_once_per_round")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="material",
            index=models.Index(fields=["tenant", "id"], name="material_by_tenant"),
        ),
        migrations.AddIndex(
            model_name="material",
            index=models.Index(
                condition=models.Q(("publication", "none"), _negated=True),
                fields=["tenant", "publication"],
                name="offered_materials",
            ),
        ),
        migrations.AddIndex(
            model_name="material",
            index=models.Index(
                condition=models.Q(("status", "pending")),
                fields=["tenant", "leased_until"],
                name="materials_to_parse",
            ),
        ),
        migrations.AddIndex(
            model_name="material",
            index=models.Index(fields=["tenant", "kept_at"], name="material_by_keeping"),
        ),
        migrations.AddConstraint(
            model_name="material",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("expires_at", None),
                        ("kept_at__isnull", False),
                        ("lifetime", "persistent"),
                        ("round", None),
                        ("session", None),
                        models.Q(("scope", "private"), _negated=True),
                    ),
                    models.Q(
                        ("kept_at", None),
                        ("publication", "none"),
                        ("scope", "private"),
                        models.Q(("lifetime", "persistent"), _negated=True),
                        models.Q(("session__isnull", False), ("expires_at__isnull", False), _connector="OR"),
                    ),
                    _connector="OR",
                ),
                name="kept_or_temporary",
            ),
        ),
        migrations.AddConstraint(
            model_name="material",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("publication", "published"), ("scope", "shared")),
                    models.Q(
                        models.Q(("scope", "shared"), _negated=True),
                        models.Q(("publication", "published"), _negated=True),
                    ),
                    _connector="OR",
                ),
                name="shared_means_published",
            ),
        ),
        migrations.AddIndex(
            model_name="extraction",
            index=models.Index(
                condition=models.Q(("characters__gt", 0), ("embedded_with", "")),
                fields=["tenant", "leased_until"],
                name="extractions_to_embed",
            ),
        ),
        migrations.AddConstraint(
            model_name="extraction",
            constraint=models.UniqueConstraint(
                fields=("material", "version"), name="extraction_version_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="extraction",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("characters", 0), ("status", "failed"), models.Q(("failure_code", ""), _negated=True)
                    ),
                    models.Q(
                        ("characters__gt", 0), ("failure_code", ""), ("status__in", ["complete", "partial"])
                    ),
                    _connector="OR",
                ),
                name="text_or_failure",
            ),
        ),
        migrations.AddIndex(
            model_name="candidate",
            index=models.Index(fields=["tenant", "id"], name="candidate_by_tenant"),
        ),
        migrations.AddIndex(
            model_name="candidate",
            index=models.Index(
                condition=models.Q(("status", "pending")),
                fields=["tenant", "expires_at"],
                name="candidate_pending",
            ),
        ),
        migrations.AddConstraint(
            model_name="candidate",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "pending")),
                fields=("material", "target", "origin"),
                name="one_pending_candidate",
            ),
        ),
        migrations.AlterUniqueTogether(
            name="materialgroupgrant",
            unique_together={("group", "permission", "content_object")},
        ),
        migrations.AlterUniqueTogether(
            name="materialusergrant",
            unique_together={("user", "permission", "content_object")},
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(
                fields=("extraction", "position"), name="passage_position_once"
            ),
        ),
    ]
