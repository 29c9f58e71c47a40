from contextlib import ExitStack
from typing import Any

from django.core.management.base import CommandParser
from django.core.management.commands import migrate
from django.db import transaction

from core.models.row_security import OWNER_DB_ALIAS


class Command(migrate.Command):
    """Each migration is recorded in the transaction that applies it.

    Django records one that makes indexes or foreign keys only after its commit. A kill between the two
    would leave it to be applied again, which fails at every later start.
    """

    help = "Updates the database schema, as the role that owns it."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(database=OWNER_DB_ALIAS)

    def handle(self, *args: Any, **options: Any) -> None:
        self.alias = options["database"]
        with ExitStack() as self.open_transaction:
            super().handle(*args, **options)

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        if action in ("apply_start", "unapply_start") and migration.atomic:
            self.open_transaction.enter_context(transaction.atomic(self.alias))
        elif action in ("apply_success", "unapply_success"):
            self.open_transaction.close()
        super().migration_progress_callback(action, migration, fake)
