from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0010_journal"),
        ("intentions", "0003_many_people"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="intention",
            index=models.Index(fields=["embedding_model", "tenant"], name="wants_by_model"),
        ),
    ]
