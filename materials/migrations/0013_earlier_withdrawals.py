"""Remembers the ids and bytes of the documents that are withdrawn already."""

from django.db import migrations

# Row-level security may bind the migrating role too, so each tenant is entered in turn.
REMEMBER_WITHDRAWALS = """
DO $$
DECLARE
    entered uuid;
BEGIN
    FOR entered IN SELECT id FROM core_tenant LOOP
        PERFORM set_config('sayso.tenant', entered::text, true);
        INSERT INTO materials_withdrawal (id, tenant_id, created_at, collection_id, external_id, sha256)
        SELECT gen_random_uuid(), entered, now(), version.collection_id, mark.external_id, mark.sha256
        FROM materials_material AS withdrawn
        JOIN materials_material AS version USING (collection_id, external_id),
        LATERAL (VALUES (version.external_id, ''), ('', version.sha256)) AS mark (external_id, sha256)
        WHERE withdrawn.tenant_id = entered AND withdrawn.publication = 'withdrawn'
          AND version.publication <> 'published'
        ON CONFLICT DO NOTHING;
    END LOOP;
    PERFORM set_config('sayso.tenant', '', true);
END $$
"""


class Migration(migrations.Migration):
    dependencies = [("materials", "0012_withdrawals")]

    operations = [migrations.RunSQL([REMEMBER_WITHDRAWALS], migrations.RunSQL.noop)]
