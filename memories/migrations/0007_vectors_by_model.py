from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0010_journal"),
        ("memories", "0006_entries"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["embedding_model", "tenant"], name="memories_by_model"),
        ),
        migrations.AddIndex(
            model_name="memoryproposal",
            index=models.Index(fields=["embedding_model", "tenant"], name="memoryproposals_by_model"),
        ),
        # The sweep queues these jobs again, in the table of `search`.
        migrations.DeleteModel(name="EmbeddingJob"),
        migrations.RunSQL("DELETE FROM core_turn WHERE task = 'memories.embed'", migrations.RunSQL.noop),
    ]
