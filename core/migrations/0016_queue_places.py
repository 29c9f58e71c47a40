from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("core", "0015_deciding_links"), ("memories", "0007_vectors_by_model")]

    operations = [migrations.RenameModel("Turn", "QueuePlace")]
