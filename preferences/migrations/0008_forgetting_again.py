"""Lets a restore delete a preference that its person had forgotten, by a journal entry for that key alone."""

from django.db import migrations

GUARD = """
CREATE OR REPLACE FUNCTION spend_proposal() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    written preferences_preference := CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
BEGIN
    IF TG_OP = 'DELETE' AND EXISTS (SELECT FROM core_person WHERE id = OLD.owner_id AND erasing) THEN
        RETURN NULL;
    END IF;
    IF TG_OP = 'DELETE' AND EXISTS (
        SELECT FROM core_journalentry AS entry JOIN preferences_proposal AS proposal ON proposal.id = ANY(entry.ids)
        WHERE entry.action = 'user_preference.forgotten' AND proposal.owner_id = OLD.owner_id
          AND proposal.agent_name = OLD.namespace || '/' || OLD.name AND proposal.key = OLD.key
    ) THEN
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
"""


class Migration(migrations.Migration):
    dependencies = [("core", "0010_journal"), ("preferences", "0007_many_people")]

    operations = [migrations.RunSQL([GUARD], migrations.RunSQL.noop)]
