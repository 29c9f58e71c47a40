from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("intentions", "0006_projects"),
    ]

    operations = [
        migrations.AddField(
            model_name="intentionrequest",
            name="cause",
            field=models.CharField(blank=True, db_default="", default="", max_length=16),
        ),
        migrations.AddField(
            model_name="intentionrequest",
            name="postponed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]
