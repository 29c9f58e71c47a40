from django.db import migrations, models

# A pending proposal may now also be postponed, and say why it came to nothing.
GUARD = """
CREATE OR REPLACE FUNCTION keep_memory_proposal_as_made() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    may_change text[] := '{reason, spent, exposed, withheld, marks_target, embedding_model}';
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
        may_change := may_change || '{postponed_at, cause, status, decided_at, signed_in_by}';
        -- The person's corrections come with their decision, and at no other time.
        IF NEW.status = 'confirmed' THEN
            may_change := may_change || '{text, pinned, audience}';
            IF NEW.project = '' THEN
                may_change := may_change || '{project}';
            END IF;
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
        ("memories", "0009_projects_and_series"),
    ]

    operations = [
        migrations.AddField(
            model_name="memoryproposal",
            name="cause",
            field=models.CharField(blank=True, db_default="", default="", max_length=16),
        ),
        migrations.AddField(
            model_name="memoryproposal",
            name="postponed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.RunSQL([GUARD]),
    ]
