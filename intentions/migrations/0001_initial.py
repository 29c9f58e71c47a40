import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import pgvector.django.vector
from django.db import migrations, models

import core.ids
import intentions.models

PARTITIONS = 8
TABLE = """
CREATE TYPE intention_status AS ENUM ('open', 'asked', 'granted', 'dropped');
CREATE TABLE intentions_intention (
    agent_id uuid NOT NULL REFERENCES core_agent DEFERRABLE INITIALLY DEFERRED,
    intention_id uuid NOT NULL,
    tenant_id uuid NOT NULL,
    owner_id uuid NOT NULL REFERENCES core_person DEFERRABLE INITIALLY DEFERRED,
    status intention_status NOT NULL,
    content text NOT NULL,
    content_digest varchar(32) NOT NULL,
    embedding vector(1024),
    embedding_model varchar(200) NOT NULL,
    salience numeric(5, 4) NOT NULL,
    anchor_salience double precision NOT NULL,
    anchored_at timestamptz NOT NULL,
    last_decayed_at timestamptz NOT NULL,
    refreshed_in_rounds uuid[] NOT NULL,
    not_before timestamptz,
    last_surfaced_at timestamptz,
    surfacings smallint NOT NULL CHECK (surfacings >= 0),
    resolved_at timestamptz,
    date_created timestamptz NOT NULL,
    date_updated timestamptz NOT NULL,
    round_id uuid,
    source_memory_id varchar(255),
    source_conversation_id varchar(255),
    PRIMARY KEY (agent_id, intention_id)
) PARTITION BY HASH (agent_id);
CREATE INDEX wants_by_owner ON intentions_intention (owner_id, agent_id);
""" + "".join(
    # Half-full pages let the decay pass rewrite every row in place, without touching an index.
    f"CREATE TABLE intentions_intention_{number} PARTITION OF intentions_intention"
    f" FOR VALUES WITH (MODULUS {PARTITIONS}, REMAINDER {number}) WITH (fillfactor = 50);"
    for number in range(PARTITIONS)
)


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Brakes",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "cooldown_seconds",
                    models.PositiveIntegerField(
                        default=604800,
                        help_text="Between two offers of one intention.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(316224000),
                        ],
                    ),
                ),
                (
                    "min_gap_seconds",
                    models.PositiveIntegerField(
                        default=86400,
                        help_text="Between any two offers to one person.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(316224000),
                        ],
                    ),
                ),
                (
                    "max_surfacings",
                    models.PositiveSmallIntegerField(
                        default=3,
                        help_text="How often one intention may be offered.",
                        validators=[django.core.validators.MaxValueValidator(1000)],
                    ),
                ),
                (
                    "half_life_seconds",
                    models.PositiveIntegerField(
                        default=5184000,
                        help_text="The time in which salience halves.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(316224000),
                        ],
                    ),
                ),
                (
                    "suppress_seconds",
                    models.PositiveIntegerField(
                        default=2592000,
                        help_text="How long a granted or dropped want cannot be logged again.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(316224000),
                        ],
                    ),
                ),
                (
                    "agent",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="brakes", to="core.agent"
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
                "verbose_name_plural": "brakes",
            },
        ),
        migrations.CreateModel(
            name="Pause",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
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
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.RunSQL(TABLE, "DROP TABLE intentions_intention; DROP TYPE intention_status")
            ],
            state_operations=[
                migrations.CreateModel(
                    name="Intention",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                db_column="intention_id",
                                default=core.ids.new_id,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("created_at", models.DateTimeField(db_column="date_created", editable=False)),
                        (
                            "status",
                            intentions.models.StatusField(
                                choices=[
                                    ("open", "not raised yet"),
                                    ("asked", "asked"),
                                    ("granted", "granted"),
                                    ("dropped", "dropped"),
                                ],
                                default="open",
                                max_length=8,
                            ),
                        ),
                        ("content", models.TextField()),
                        ("content_digest", models.CharField(max_length=32)),
                        ("embedding", pgvector.django.vector.VectorField(dimensions=1024, null=True)),
                        ("embedding_model", models.CharField(blank=True, max_length=200)),
                        ("salience", models.DecimalField(decimal_places=4, max_digits=5)),
                        ("anchor_salience", models.FloatField()),
                        ("anchored_at", models.DateTimeField()),
                        ("last_decayed_at", models.DateTimeField()),
                        (
                            "refreshed_in_rounds",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.UUIDField(), blank=True, default=list, size=None
                            ),
                        ),
                        ("not_before", models.DateTimeField(blank=True, null=True)),
                        ("last_surfaced_at", models.DateTimeField(blank=True, null=True)),
                        ("surfacings", models.PositiveSmallIntegerField(default=0)),
                        ("resolved_at", models.DateTimeField(blank=True, null=True)),
                        ("date_updated", models.DateTimeField()),
                        ("round_id", models.UUIDField(blank=True, null=True)),
                        ("source_memory_id", models.CharField(blank=True, max_length=255, null=True)),
                        ("source_conversation_id", models.CharField(blank=True, max_length=255, null=True)),
                        (
                            "agent",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="core.agent",
                            ),
                        ),
                        (
                            "owner",
                            models.ForeignKey(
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
            ],
        ),
        migrations.AddIndex(
            "intention",
            models.Index(
                condition=models.Q(("status__in", ("open", "asked"))),
                fields=["owner", "agent"],
                name="open_wants",
            ),
        ),
        migrations.AddIndex(
            "intention",
            models.Index(
                condition=models.Q(("resolved_at__isnull", False)),
                fields=["agent", "resolved_at"],
                name="resolved_wants",
            ),
        ),
        migrations.AddIndex(
            "intention",
            models.Index(
                condition=models.Q(("embedding_model", ""), ("resolved_at__isnull", True)),
                fields=["tenant"],
                name="wants_to_embed",
            ),
        ),
        migrations.AddConstraint(
            "intention",
            models.CheckConstraint(
                condition=models.Q(("salience__range", (0, 1))), name="salience_is_a_fraction"
            ),
        ),
        migrations.AddConstraint(
            "intention",
            models.CheckConstraint(
                condition=models.Q(
                    models.Q(("resolved_at__isnull", True), ("status__in", ("open", "asked"))),
                    models.Q(
                        models.Q(("status__in", ("open", "asked")), _negated=True),
                        ("resolved_at__isnull", False),
                    ),
                    _connector="OR",
                ),
                name="resolved_has_its_time",
            ),
        ),
        migrations.CreateModel(
            name="LastOffer",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("offered_at", models.DateTimeField()),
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
                "constraints": [models.UniqueConstraint(fields=("owner", "agent"), name="one_last_offer")],
            },
        ),
    ]
