from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("core", "0014_chat_history"), ("memories", "0007_vectors_by_model")]

    operations = [migrations.RenameModel("Turn", "QueuePlace")]
