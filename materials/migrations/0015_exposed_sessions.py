import django.contrib.postgres.fields
from django.db import migrations, models

# Row-level security may bind the migrating role too, so each tenant is entered in turn.
NOTE_READINGS = """
DO $$
DECLARE
    entered uuid;
BEGIN
    SET CONSTRAINTS ALL IMMEDIATE;
    FOR entered IN SELECT id FROM core_tenant LOOP
        PERFORM set_config('sayso.tenant', entered::text, true);
        UPDATE materials_candidate AS request SET read_material_ids = ARRAY(
            SELECT material_id FROM materials_authorisation WHERE round_id = request.round_id AND delivered <> '[]'
        ) WHERE tenant_id = entered AND read_material_ids IS NULL;
        UPDATE materials_candidate SET exposed = true WHERE tenant_id = entered AND read_material_ids <> '{}';

        UPDATE core_session SET exposed = true WHERE tenant_id = entered AND (
            personal_key_id IS NOT NULL OR id IN (
                SELECT round.session_id FROM materials_authorisation JOIN core_round AS round ON round.id = round_id
                WHERE round.tenant_id = entered AND delivered <> '[]'
            )
        );
        INSERT INTO core_exposedchat (id, tenant_id, owner_id, created_at, digest)
        SELECT id, tenant_id, owner_id, now(), encode(sha256(convert_to(external_id, 'UTF8')), 'hex') FROM core_session
        WHERE tenant_id = entered AND exposed AND external_id <> '' AND personal_key_id IS NULL
        ON CONFLICT DO NOTHING;
    END LOOP;
    PERFORM set_config('sayso.tenant', '', true);
END $$;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0011_exposed_sessions"),
        ("materials", "0014_vectors_by_model"),
    ]

    operations = [
        migrations.AddField(
            model_name="collection",
            name="own_words",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RemoveIndex(
            model_name="authorisation",
            name="holding_digests",
        ),
        migrations.RemoveField(
            model_name="authorisation",
            name="trace_digests",
        ),
        migrations.AddField(
            model_name="candidate",
            name="exposed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="candidate",
            name="withheld",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunSQL([NOTE_READINGS]),
        migrations.AlterField(
            model_name="candidate",
            name="read_material_ids",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.UUIDField(), blank=True, default=list, size=None
            ),
        ),
    ]
