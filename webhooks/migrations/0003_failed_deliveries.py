from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("webhooks", "0002_many_people")]

    operations = [
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("status", "failed")), fields=["webhook", "id"], name="failed_deliveries"
            ),
        ),
    ]
