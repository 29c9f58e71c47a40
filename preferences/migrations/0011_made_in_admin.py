from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("preferences", "0010_postponing_and_causes"),
    ]

    operations = [
        migrations.AddField(
            model_name="preferencekey",
            name="made_in_admin",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
    ]
