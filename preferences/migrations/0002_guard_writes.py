"""The third wall around a preference: a guard against our own bugs, in the database."""

from django.db import migrations

PREFERENCES = """
CREATE FUNCTION spend_proposal() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    written preferences_preference := CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
BEGIN
    IF TG_OP = 'DELETE' AND EXISTS (SELECT FROM core_person WHERE id = OLD.owner_id AND erasing) THEN
        RETURN NULL;
    END IF;
    IF TG_OP = 'UPDATE' AND (OLD.tenant_id, OLD.owner_id, OLD.namespace, OLD.name, OLD.key)
                         <> (NEW.tenant_id, NEW.owner_id, NEW.namespace, NEW.name, NEW.key) THEN
        RAISE 'A preference cannot move.' USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    UPDATE preferences_proposal SET spent = true WHERE NOT spent AND id = (
        SELECT id FROM preferences_proposal
        WHERE status = 'confirmed' AND NOT spent
          AND tenant_id = written.tenant_id AND owner_id = written.owner_id
          AND agent_name = written.namespace || '/' || written.name AND key = written.key
          AND CASE TG_OP WHEN 'DELETE' THEN action = 'reset' ELSE action <> 'reset' AND value = written.value END
        LIMIT 1
    );
    IF NOT FOUND THEN
        RAISE 'No confirmed proposal covers this write.' USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER needs_a_confirmed_proposal AFTER INSERT OR UPDATE OR DELETE ON preferences_preference
FOR EACH ROW EXECUTE FUNCTION spend_proposal();
"""

PROPOSALS = """
CREATE FUNCTION keep_proposal_as_made() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    may_change text[] := '{reason, spent}';
BEGIN
    IF TG_OP = 'INSERT' THEN
        IF NEW.status = 'pending' AND NOT NEW.spent THEN
            RETURN NEW;
        END IF;
        RAISE 'A proposal starts as pending.' USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    IF OLD.status = 'pending' THEN
        may_change := may_change || '{status, decided_at, signed_in_by, stale_because, old_value, old_source}';
    END IF;
    -- A reason may only be blanked, when the material that it might quote is deleted.
    IF to_jsonb(OLD) - may_change = to_jsonb(NEW) - may_change
       AND NEW.reason IN (OLD.reason, '') AND NEW.spent >= OLD.spent THEN
        RETURN NEW;
    END IF;
    RAISE 'A proposal cannot be changed.' USING ERRCODE = 'integrity_constraint_violation';
END $$;

CREATE TRIGGER is_immutable BEFORE INSERT OR UPDATE ON preferences_proposal
FOR EACH ROW EXECUTE FUNCTION keep_proposal_as_made();
"""


class Migration(migrations.Migration):
    dependencies = [("preferences", "0001_initial")]

    operations = [
        migrations.RunSQL([PREFERENCES], "DROP FUNCTION spend_proposal CASCADE"),
        migrations.RunSQL([PROPOSALS], "DROP FUNCTION keep_proposal_as_made CASCADE"),
    ]
