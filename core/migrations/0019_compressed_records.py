from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("core", "0018_password_id")]

    operations = [
        migrations.AlterField("round", "record", models.JSONField(db_column="record", default=dict)),
        migrations.RenameField("round", "record", "summary"),
        migrations.AddField("round", "compressed_record", models.BinaryField(null=True)),
    ]
