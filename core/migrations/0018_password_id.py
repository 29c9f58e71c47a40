from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("core", "0017_one_row_for_a_round")]

    operations = [migrations.AddField("account", "password_id", models.UUIDField(editable=False, null=True))]
