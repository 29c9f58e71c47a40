import django.contrib.postgres.fields
from django.db import migrations, models

# Row-level security may bind the migrating role too, so each tenant is entered in turn.
NOTE_READINGS = """
ALTER TABLE memories_memoryproposal DISABLE TRIGGER is_immutable;
DO $$
DECLARE
    entered uuid;
BEGIN
    SET CONSTRAINTS ALL IMMEDIATE;
    FOR entered IN SELECT id FROM core_tenant LOOP
        PERFORM set_config('sayso.tenant', entered::text, true);
        UPDATE memories_memoryproposal AS request SET read_material_ids = ARRAY(
            SELECT material_id FROM materials_authorisation WHERE round_id = request.round_id AND delivered <> '[]'
        ) WHERE tenant_id = entered AND read_material_ids IS NULL;
        UPDATE memories_memoryproposal SET exposed = true WHERE tenant_id = entered AND read_material_ids <> '{}';
    END LOOP;
    PERFORM set_config('sayso.tenant', '', true);
END $$;
ALTER TABLE memories_memoryproposal ENABLE TRIGGER is_immutable;
"""

# A proposal may now also be marked as exposed or withheld, and a decline undone.
GUARD = """
CREATE OR REPLACE FUNCTION keep_memory_proposal_as_made() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    may_change text[] := '{reason, spent, exposed, withheld, embedding_model}';
    before memories_memoryproposal := OLD;
    after memories_memoryproposal := NEW;
BEGIN
    IF TG_OP = 'INSERT' THEN
        IF NEW.status = 'pending' AND NOT NEW.spent THEN
            RETURN NEW;
        END IF;
        RAISE 'A proposal starts as pending.' USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    IF OLD.status = 'pending' THEN
        may_change := may_change || '{status, decided_at, signed_in_by}';
        -- The person's corrections come with their decision, and at no other time.
        IF NEW.status = 'confirmed' THEN
            may_change := may_change || '{text, pinned, audience}';
        END IF;
    ELSIF OLD.status = 'declined' AND NEW.status = 'pending' AND NOT NEW.spent THEN
        may_change := may_change || '{status, decided_at, signed_in_by}';
    END IF;
    IF NEW.spent AND NEW.text = '' THEN
        may_change := may_change || '{text, digest}';
    END IF;
    -- The vector is derived, and slow to compare as JSON.
    before.embedding := NULL;
    after.embedding := NULL;
    IF to_jsonb(before) - may_change = to_jsonb(after) - may_change
       AND NEW.reason IN (OLD.reason, '') AND NEW.spent >= OLD.spent THEN
        RETURN NEW;
    END IF;
    RAISE 'A proposal cannot be changed.' USING ERRCODE = 'integrity_constraint_violation';
END $$;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("materials", "0001_initial"),
        ("memories", "0007_vectors_by_model"),
    ]

    operations = [
        migrations.AddField(
            model_name="memoryproposal",
            name="exposed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="memoryproposal",
            name="withheld",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunSQL([NOTE_READINGS, GUARD]),
        migrations.AlterField(
            model_name="memoryproposal",
            name="read_material_ids",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.UUIDField(), blank=True, default=list, size=None
            ),
        ),
    ]
