from django.db import migrations, models

NAME_THE_CLIENTS = """
UPDATE core_personalkey AS connection SET client_id = client.client_id
FROM oauth2_provider_refreshtoken AS token
JOIN oauth2_provider_application AS client ON client.id = token.application_id
WHERE token.token_family = connection.id
"""


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0012_projects_and_time_zones"),
        ("oauth2_provider", "0022_refreshtoken_token_family_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="personalkey",
            name="client_id",
            field=models.CharField(blank=True, db_default="", help_text="And its OAuth id.", max_length=255),
        ),
        migrations.AlterField(
            model_name="signinlink",
            name="next_path",
            field=models.CharField(max_length=8000),
        ),
        migrations.RunSQL(NAME_THE_CLIENTS, migrations.RunSQL.noop),
    ]
