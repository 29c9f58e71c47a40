import django.contrib.postgres.fields
from django.db import migrations, models

# Row-level security may bind the migrating role too, so each tenant is entered in turn.
NOTE_READINGS = """
ALTER TABLE preferences_proposal DISABLE TRIGGER is_immutable;
DO $$
DECLARE
    entered uuid;
BEGIN
    SET CONSTRAINTS ALL IMMEDIATE;
    FOR entered IN SELECT id FROM core_tenant LOOP
        PERFORM set_config('sayso.tenant', entered::text, true);
        UPDATE preferences_proposal AS request SET read_material_ids = ARRAY(
            SELECT material_id FROM materials_authorisation WHERE round_id = request.round_id AND delivered <> '[]'
        ) WHERE tenant_id = entered AND read_material_ids IS NULL;
        UPDATE preferences_proposal SET exposed = true WHERE tenant_id = entered AND read_material_ids <> '{}';
    END LOOP;
    PERFORM set_config('sayso.tenant', '', true);
END $$;
ALTER TABLE preferences_proposal ENABLE TRIGGER is_immutable;
"""

# A proposal may now also be marked as exposed or withheld, and a decline undone.
GUARD = """
CREATE OR REPLACE FUNCTION keep_proposal_as_made() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    may_change text[] := '{reason, spent, exposed, withheld}';
BEGIN
    IF TG_OP = 'INSERT' THEN
        IF NEW.status = 'pending' AND NOT NEW.spent THEN
            RETURN NEW;
        END IF;
        RAISE 'A proposal starts as pending.' USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    IF OLD.status = 'pending' THEN
        may_change := may_change || '{status, decided_at, signed_in_by, stale_because, old_value, old_source}';
    ELSIF OLD.status = 'declined' AND NEW.status = 'pending' AND NOT NEW.spent THEN
        may_change := may_change || '{status, decided_at, signed_in_by}';
    END IF;
    IF to_jsonb(OLD) - may_change = to_jsonb(NEW) - may_change
       AND NEW.reason IN (OLD.reason, '') AND NEW.spent >= OLD.spent THEN
        RETURN NEW;
    END IF;
    RAISE 'A proposal cannot be changed.' USING ERRCODE = 'integrity_constraint_violation';
END $$;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0011_exposed_sessions"),
        ("materials", "0001_initial"),
        ("preferences", "0008_forgetting_again"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="proposal",
            name="one_pending_proposal_per_origin",
        ),
        migrations.AddField(
            model_name="proposal",
            name="exposed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="proposal",
            name="withheld",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunSQL([NOTE_READINGS, GUARD]),
        migrations.AlterField(
            model_name="proposal",
            name="read_material_ids",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.UUIDField(), blank=True, default=list, size=None
            ),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(
                condition=models.Q(("session_id", None), ("status", "pending")),
                fields=("owner", "agent_name", "key", "origin"),
                name="one_pending_proposal_per_origin",
            ),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(
                condition=models.Q(("session_id__isnull", False), ("status", "pending")),
                fields=("session_id", "key"),
                name="one_pending_proposal_per_session",
            ),
        ),
    ]
