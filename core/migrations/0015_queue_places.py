from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("core", "0014_chat_history")]

    operations = [migrations.RenameModel("Turn", "QueuePlace")]
