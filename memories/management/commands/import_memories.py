import sys
from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.db import transaction

from core.actions import people
from core.commands import TenantCommand
from core.database.tenancy import in_tenant, retry_races
from core.errors import Problem
from core.models import Agent
from core.models.confirmations import confirm_url
from core.principal import Principal
from memories import queries
from memories.actions import batches
from memories.importing import fields, layouts
from memories.models import MemoryProposal

_READING_OPTIONS = ("user", "user_from", "project_from", "date_order")
_SHOWN = ("text", "as_of", "valid_until", "pinned", "project")


class Command(TenantCommand):
    help = (
        "Propose memories from CSV, a list, JSON Lines, or an export of mem0, Open WebUI or LibreChat, in "
        "one batch for each user. Nothing is saved until they confirm it. It is safe to repeat."
    )
    atomic = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", help="the file, or - for standard input")
        parser.add_argument("--agent", required=True, help="namespace/name")
        parser.add_argument("--user", help="whose the entries are that name no user")
        parser.add_argument("--user-from", metavar="FIELD", help="the field that holds the user's id")
        parser.add_argument(
            "--project-from",
            metavar="FIELD",
            help="the field that holds the project, such as agent_id or metadata.team",
        )
        parser.add_argument("--date-order", choices=("dmy", "mdy"), help="how to read 01/02/2026")
        parser.add_argument(
            "--dry-run", action="store_true", help="list what would be proposed, and store nothing"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
        if self.contents.is_cut_short:
            raise CommandError("The export is cut short. Import the whole of it, which repeats nothing.")

    def act(self, who: Principal, options: dict[str, Any]) -> object:
        with in_tenant(who.tenant_id):
            agent = queries.get_agent(who, options["agent"])
        self.problems, self.contents = 0, _read(options["file"])
        for place, detail in self.contents.problems:
            self._report(place, detail)
        reading = {name: options[name] for name in _READING_OPTIONS}
        reader = fields.Reader((record for _, record in self.contents.records), **reading)
        drafts = self._drafts_by_user(who, agent, reader)
        for place, note in self.contents.notes:
            self.stderr.write(f"{place}: {note}")
        if reader.ignored:
            self.stderr.write(f"These fields are ignored: {', '.join(reader.ignored)}")
        results = []
        for number, (user, theirs) in enumerate(drafts.items(), 1):
            try:
                results.append(
                    _propose(who.later(), agent, user, [draft for _, draft in theirs], options["dry_run"])
                )
            except Problem as problem:
                self._report(f"the {len(theirs):,} entries of the user at {theirs[0][0]}", problem.detail)
            if options["verbosity"]:
                self.stderr.write(f"{number:,} of {len(drafts):,} users", str)
        if not results:
            raise CommandError("Nothing in the file could be imported.")
        return {"batches": results, "problems": self.problems, "ignored_fields": reader.ignored}

    def _report(self, place: str, detail: str) -> None:
        self.problems += 1
        self.stderr.write(f"{place}: {detail}")

    def _drafts_by_user(
        self, who: Principal, agent: Agent, reader: fields.Reader
    ) -> dict[str, list[tuple[str, MemoryProposal]]]:
        by_user = defaultdict(list)
        for place, record in self.contents.records:
            try:
                new = reader.memory_in(record)
                draft = batches.draft(who, agent, new, project=new.project or "")
            except Problem as problem:
                self._report(place, problem.detail)
            else:
                by_user[new.user].append((place, draft))
        return by_user


def _read(file: str) -> layouts.Contents:
    try:
        return layouts.read(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
    except (OSError, UnicodeError) as error:
        raise CommandError(f"{file} cannot be read: {error}") from None


def _propose(
    who: Principal, agent: Agent, user: str, drafts: list[MemoryProposal], dry_run: bool
) -> dict[str, Any]:
    def propose() -> batches.Batch:
        batch = batches.propose(who, people.ensure_person(who, user).pk, agent, drafts)
        transaction.set_rollback(dry_run)
        return batch

    batch = retry_races(who.tenant_id, propose)
    outcomes: list[str] = [outcome for outcome, _ in batch.results]
    if not dry_run:
        return {"user": user, "confirm_url": batch.id and confirm_url(batch.id), **Counter(outcomes)}
    listed = [
        {"outcome": outcome, **{name: value for name in _SHOWN if (value := getattr(draft, name))}}
        for draft, outcome in zip(drafts, outcomes, strict=True)
    ]
    return {"user": user, **Counter(outcomes), "memories": listed}
