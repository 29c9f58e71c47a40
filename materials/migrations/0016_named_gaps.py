"""Puts the name of each gap's archive member beside the gap."""

from django.db import migrations

# Row-level security may bind the migrating role too, so each tenant is entered in turn.
NAME_GAPS = """
DO $$
DECLARE
    entered uuid;
BEGIN
    FOR entered IN SELECT id FROM core_tenant LOOP
        PERFORM set_config('sayso.tenant', entered::text, true);
        UPDATE materials_extraction SET named_gaps = (
            SELECT jsonb_agg(
                gap || jsonb_build_object('member', coalesce(gap_members ->> (number::int - 1), '')) ORDER BY number
            )
            FROM jsonb_array_elements(named_gaps) WITH ORDINALITY AS one (gap, number)
        ) WHERE tenant_id = entered AND named_gaps <> '[]';
    END LOOP;
    PERFORM set_config('sayso.tenant', '', true);
END $$
"""


class Migration(migrations.Migration):
    dependencies = [("materials", "0015_exposed_sessions")]

    operations = [
        migrations.RenameField("extraction", "gaps", "named_gaps"),
        migrations.RunSQL([NAME_GAPS], migrations.RunSQL.noop),
        migrations.RemoveField("extraction", "gap_members"),
    ]
