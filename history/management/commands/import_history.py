import sys
from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management.base import CommandError
from django.db import transaction

from core.actions import people
from core.commands import TenantCommand
from core.database.tenancy import in_tenant, retry_races
from core.errors import Problem
from core.models import Agent
from core.principal import Principal
from history import importing, queries
from history.actions import keeping
from history.importing import Owner
from history.schemas import OldMessage

BATCH = 500


class Command(TenantCommand):
    help = (
        "Move old chats into history, from JSON Lines or ChatGPT's export. It takes the person's own turns, "
        "and only for people who have history on. It is safe to repeat."
    )
    atomic = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", help="the file, or - for standard input")
        parser.add_argument("--agent", required=True, help="namespace/name")
        parser.add_argument("--user", help="whose the messages are, if the file does not say")
        parser.add_argument("--project", help="the project of the messages that name none")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and keep nothing")

    def act(self, who: Principal, options: dict[str, Any]) -> object:
        with in_tenant(who.tenant_id):
            agent = Agent.objects.visible_to(who).named(options["agent"])
            if queries.mode_of(agent) == "off":
                keeping.check_is_on(who, None, agent)
        self.counts = Counter(added=0, known=0, deleted=0, past_retention=0, not_theirs=0, problems=0)
        self.refused: dict[str, list[str]] = {"ask": [], "off": []}
        by_owner = self._read(options)
        if not by_owner:
            raise CommandError("The file holds no message of a person's that could be read.")
        total, done = sum(map(len, by_owner.values())), 0
        for owner, messages in by_owner.items():
            for start in range(0, len(messages), BATCH):
                is_on = self._import(
                    who.later(), agent, owner, messages[start : start + BATCH], options["dry_run"]
                )
                done += len(messages[start : start + BATCH] if is_on else messages[start:])
                if options["verbosity"]:
                    self.stderr.write(f"{done:,} of {total:,} messages", str)
                if not is_on:
                    break
        return {**self.counts, "not_agreed_yet": self.refused["ask"], "turned_off": self.refused["off"]}

    def _read(self, options: dict[str, Any]) -> dict[Owner, list[OldMessage]]:
        by_owner, file = defaultdict(list), options["file"]
        try:
            content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
            for place, found in importing.read(content, options["user"], options["project"]):
                if isinstance(found, Problem):
                    self._report(place, found)
                elif found is None:
                    self.counts["not_theirs"] += 1
                else:
                    by_owner[found.owner].append(found.message)
        except (OSError, ValueError, BadZipFile) as error:
            raise CommandError(f"{file} cannot be read: {error}") from None
        return by_owner

    def _import(
        self, who: Principal, agent: Agent, owner: Owner, batch: list[OldMessage], dry_run: bool
    ) -> bool:
        """Says whether this person's next batch is worth trying."""

        def store() -> keeping.Imported:
            person = people.ensure_person(who, owner.user)
            counts = keeping.import_messages(who, person, agent, owner.project or "", batch)
            transaction.set_rollback(dry_run)
            return counts

        try:
            self.counts.update(dict(retry_races(who.tenant_id, store)))
        except Problem as problem:
            if problem.code != "history_off":
                self._report(f"The messages of {owner.user!r}", problem)
            elif owner.user not in (users := self.refused[problem.members["state"]]):
                users.append(owner.user)
            return False
        return True

    def _report(self, place: str, problem: Problem) -> None:
        self.counts["problems"] += 1
        self.stderr.write(f"{place}: {problem.detail}")
