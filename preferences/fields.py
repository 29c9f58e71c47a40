from typing import Any

from django.db import models


class JSONValueField(models.JSONField):
    """Stores None as JSON's null, which here is a value: the tombstone of a cleared preference."""

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if value is None:
            return connection.ops.adapt_json_value(None, self.encoder)
        return super().get_db_prep_save(value, connection)
