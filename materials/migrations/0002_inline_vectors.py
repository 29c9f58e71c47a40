"""Keeps a passage's vector in its row. A search reads every one, and fetching each from TOAST would dominate."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("materials", "0001_initial")]

    operations = [
        migrations.RunSQL(
            "ALTER TABLE materials_passage SET (toast_tuple_target = 8160), ALTER embedding SET STORAGE MAIN",
            migrations.RunSQL.noop,
        ),
        # Hashes do not compress, and trying costs each search its time.
        migrations.RunSQL(
            "ALTER TABLE materials_extraction ALTER keyword_index SET STORAGE EXTERNAL",
            migrations.RunSQL.noop,
        ),
    ]
