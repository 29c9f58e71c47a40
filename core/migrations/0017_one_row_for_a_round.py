"""A round's row holds its token and its audit entry. Earlier tokens and entries stay as they are."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import core.ids

COLUMNS = (
    "id, tenant_id, created_at, actor, actor_id, request_id, details,"
    " action, person_id, round_id, target_kind, target_id"
)
OF_A_ROUND = (
    "id, tenant_id, created_at, actor, actor_id, request_id, details,"
    " 'round.opened'::varchar(64), owner_id, id, 'round'::varchar(64), id::varchar(64)"
)

# PostgreSQL merges the two tables' indexes in order only if the arms of the union have the same types, and
# no conditions of their own.
TRAIL = f"""
CREATE VIEW core_audittrail WITH (security_invoker) AS
SELECT * FROM (SELECT {COLUMNS} FROM core_auditentry UNION ALL SELECT {OF_A_ROUND} FROM core_round) AS entry
WHERE actor <> '';

CREATE FUNCTION store_entries_of_rounds() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO core_auditentry ({COLUMNS}) SELECT {OF_A_ROUND} FROM deleted WHERE actor <> '';
    RETURN NULL;
END $$;

CREATE TRIGGER leaves_its_entry AFTER DELETE ON core_round REFERENCING OLD TABLE AS deleted
FOR EACH STATEMENT EXECUTE FUNCTION store_entries_of_rounds();
"""
NO_TRAIL = f"""
INSERT INTO core_auditentry ({COLUMNS}) SELECT {OF_A_ROUND} FROM core_round WHERE actor <> '';
DROP FUNCTION store_entries_of_rounds CASCADE;
DROP VIEW core_audittrail;
"""


class Migration(migrations.Migration):
    dependencies = [("core", "0016_queue_places")]

    operations = [
        migrations.AlterModelTable("auditentry", "core_auditentry"),
        migrations.RenameModel("AuditEntry", "StoredEntry"),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("action", models.CharField(max_length=64)),
                (
                    "actor",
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
                (
                    "actor_id",
                    models.UUIDField(blank=True, help_text="The acting person, agent or key.", null=True),
                ),
                ("person_id", models.UUIDField(blank=True, help_text="Whose data it was.", null=True)),
                ("round_id", models.UUIDField(blank=True, null=True)),
                (
                    "request_id",
                    models.CharField(blank=True, db_collation="C", db_default="", default="", max_length=64),
                ),
                ("target_kind", models.CharField(max_length=64)),
                ("target_id", models.CharField(max_length=64)),
                ("details", models.JSONField(default=dict)),
            ],
            options={
                "verbose_name_plural": "audit trail",
                "db_table": "core_audittrail",
                "managed": False,
            },
        ),
        migrations.AlterModelOptions(
            name="storedentry",
            options={},
        ),
        migrations.AddField(
            model_name="round",
            name="actor",
            field=models.CharField(
                choices=[
                    ("host", "the application"),
                    ("agent", "the agent"),
                    ("person", "the person"),
                    ("personal_key", "a personal key"),
                    ("installation", "the installation key"),
                    ("operator", "an operator"),
                    ("system", "Sayso"),
                ],
                db_default="",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="actor_id",
            field=models.UUIDField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="round",
            name="details",
            field=models.JSONField(db_default={}),
        ),
        migrations.AddField(
            model_name="round",
            name="request_id",
            field=models.CharField(blank=True, db_collation="C", db_default="", max_length=64),
        ),
        migrations.AddField(
            model_name="round",
            name="token_digest",
            field=models.CharField(db_collation="C", db_default="", editable=False, max_length=64),
        ),
        migrations.AlterField(
            model_name="round",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="core.person",
            ),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(fields=["owner", "id"], name="round_by_owner"),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(fields=["actor_id"], name="round_by_actor"),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(fields=["request_id"], name="round_by_request"),
        ),
        migrations.RunSQL(TRAIL, NO_TRAIL),
    ]
