from django.db import migrations, models
from django.db.models import Func, Value
from django.db.models.functions import Length, Lower

# A confirmed proposal must now also have the memory's project.
MEMORIES = """
CREATE OR REPLACE FUNCTION spend_memory_proposal() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    derived text[] := '{embedding, embedding_model, keywords, entry}';
BEGIN
    IF TG_OP = 'UPDATE' THEN
        IF to_jsonb(OLD) - derived = to_jsonb(NEW) - derived THEN
            RETURN NULL;
        END IF;
        IF (OLD.id, OLD.tenant_id, OLD.owner_id, OLD.agent_name) <> (NEW.id, NEW.tenant_id, NEW.owner_id, NEW.agent_name) THEN
            RAISE 'A memory cannot move.' USING ERRCODE = 'integrity_constraint_violation';
        END IF;
    END IF;
    -- The words move into the memory, so that forgetting it has one copy to remove.
    UPDATE memories_memoryproposal SET spent = true, text = '', embedding = NULL, embedding_model = ''
    WHERE (TG_OP = 'INSERT' AND action IN ('add', 'replace') AND id = NEW.id
           OR TG_OP = 'UPDATE' AND action = 'change' AND target_id = NEW.id AND target_revision = NEW.revision - 1)
      AND status = 'confirmed' AND NOT spent AND NEW.text <> ''
      AND (tenant_id, owner_id, agent_name, text, as_of, valid_until, pinned, audience, project) IS NOT DISTINCT FROM
          (NEW.tenant_id, NEW.owner_id, NEW.agent_name, NEW.text, NEW.as_of, NEW.valid_until, NEW.pinned, NEW.audience, NEW.project);
    IF NOT FOUND THEN
        RAISE 'No confirmed proposal covers this write.' USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    RETURN NULL;
END $$;
"""

# The person may widen a proposal to every project as they confirm it.
PROPOSALS = """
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
        may_change := may_change || '{status, decided_at, signed_in_by}';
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
    dependencies = [("memories", "0008_exposed_sessions")]

    operations = [
        *(
            migrations.AddField(
                model_name=name,
                name="project",
                field=models.CharField(blank=True, db_default="", default="", max_length=200),
            )
            for name in ("memory", "memoryproposal")
        ),
        migrations.AddField(
            model_name="memoryproposal",
            name="marks_target",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddIndex(
            model_name="memoryproposal",
            index=models.Index(
                condition=models.Q(status="pending"), fields=["owner"], name="memoryproposal_waiting"
            ),
        ),
        migrations.RemoveField(model_name="memory", name="entry"),
        migrations.AddField(
            model_name="memory",
            name="entry",
            field=models.GeneratedField(
                expression=Func(
                    Func("id", function="uuid_send"),
                    Func("as_of", function="date_send"),
                    Func(Length("text"), function="int4send"),
                    Func(Func("keywords", function="octet_length"), function="int4send"),
                    # Equal for the memories of a series, which differ only in their numbers.
                    Func(
                        Func(
                            Func(
                                Lower("text"),
                                Value("[0-9][0-9.,:/]*"),
                                Value(""),
                                Value("g"),
                                function="regexp_replace",
                            ),
                            function="hashtext",
                        ),
                        function="int4send",
                    ),
                    Func("pinned", function="boolsend"),
                    template="%(expressions)s",
                    arg_joiner=" || ",
                    output_field=models.BinaryField(),
                ),
                output_field=models.BinaryField(),
                db_persist=True,
            ),
        ),
        migrations.RunSQL([MEMORIES, PROPOSALS]),
    ]
