import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import core.ids


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0010_journal"),
    ]

    operations = [
        migrations.AddField(
            model_name="session",
            name="exposed",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Its agent may have read an outsider's words."
            ),
        ),
        migrations.CreateModel(
            name="ExposedChat",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("digest", models.CharField(max_length=64)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.person",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.tenant",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["tenant", "id"], name="exposed_chat_by_tenant")],
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "digest"), name="chat_exposed_once")
                ],
            },
        ),
    ]
