"""Gives the records of rounds that 0.1.0 opened the fields that all later ones have.

That release stored no request, and turned sets into single materials. So such a round counts as having asked
for its authorised materials by id, with no query.
"""

from django.db import migrations

# Row-level security may bind the migrating role too, so each tenant is entered in turn.
COMPLETE_RECORDS = """
DO $$
DECLARE
    entered uuid;
BEGIN
    FOR entered IN SELECT id FROM core_tenant LOOP
        PERFORM set_config('sayso.tenant', entered::text, true);
        UPDATE core_round AS round SET record = jsonb_build_object(
            'asked', '{"include": [], "collections": [], "query": 0, "relevant_only": false, "intention": true}'::jsonb
                || jsonb_build_object('materials', ARRAY(
                    SELECT material_id FROM materials_authorisation WHERE round_id = round.id ORDER BY position
                ))
        ) || '{"notes": [], "memories": [], "memories_omitted": 0, "scope": {}, "scores": [], "passed_over": [], "brakes": {}}' || record
        WHERE tenant_id = entered AND NOT record ? 'asked';
    END LOOP;
    PERFORM set_config('sayso.tenant', '', true);
END $$
"""


class Migration(migrations.Migration):
    dependencies = [("gateway", "0002_many_people"), ("materials", "0001_initial")]

    operations = [migrations.RunSQL([COMPLETE_RECORDS])]
