from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0010_journal"),
        ("materials", "0013_earlier_withdrawals"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="extraction",
            index=models.Index(fields=["embedded_with", "tenant"], name="extractions_by_model"),
        ),
    ]
