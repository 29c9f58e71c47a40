from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("roles", "0002_many_people"),
    ]

    operations = [
        migrations.AddField(
            model_name="declaredrole",
            name="made_in_admin",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
    ]
