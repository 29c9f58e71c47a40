from django.db import migrations, models

# A pending proposal may now also be postponed, and say why it came to nothing.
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
        may_change := may_change || '{postponed_at, cause, status, decided_at, signed_in_by, stale_because, old_value, old_source}';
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
        ("preferences", "0009_exposed_sessions"),
    ]

    operations = [
        migrations.AddField(
            model_name="proposal",
            name="cause",
            field=models.CharField(blank=True, db_default="", default="", max_length=16),
        ),
        migrations.AddField(
            model_name="proposal",
            name="postponed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.RunSQL([GUARD]),
    ]
