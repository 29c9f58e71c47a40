from argparse import ArgumentParser
from datetime import datetime
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from core.actions import lost_access, replaying


class Command(BaseCommand):
    help = "Repeat the erasures, forgetting and revocations in the journal, after restoring by other means."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--since",
            required=True,
            type=datetime.fromisoformat,
            help="the moment that the database has gone back to, such as 2026-03-01T18:00Z",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        lost_access.sign_everyone_out()
        entries = replaying.Journal().entries_since(options["since"])
        for entry in replaying.in_order(entries):
            self.stdout.write(str(entry))
        if failures := list(replaying.replay(entries)):
            raise CommandError("\n".join(failures))
        self.stdout.write(f"Entries replayed: {len(entries):,}.")
