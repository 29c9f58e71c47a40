from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("materials", "0016_named_gaps"),
    ]

    operations = [
        migrations.AddField(
            model_name="candidate",
            name="cause",
            field=models.CharField(blank=True, db_default="", default="", max_length=16),
        ),
        migrations.AddField(
            model_name="candidate",
            name="postponed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]
