"""One run of `sayso sync`. It keeps no state: the server's digests say what is left to do."""

import time
from collections import Counter
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from config.installation import InstallationError
from gateway.mcp.conversation import Refused
from sayso.syncing.folder import Folder, digest_of
from sayso.syncing.moves import find_moves
from sayso.syncing.remote import RemoteCollection

POLL_SECONDS = 1
# Longer than any one file takes to parse.
STALLED_SECONDS = 600
MOST_GAPS = 5


def say(line: str) -> None:
    """A file's name must not steer the terminal."""
    print("".join(one if one.isprintable() else ascii(one)[1:-1] for one in line), flush=True)


@dataclass
class Sync:
    folder: Folder
    remote: RemoteCollection
    dry_run: bool
    delete: bool
    failures: dict[str, str] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    def run(self, *, wait: bool) -> bool:
        """Says whether every file is there and could be read."""
        exists = self.remote.describe() is not None
        stored = self.remote.documents() if exists else {}
        if self.delete and stored and not self.folder.files:
            raise InstallationError(
                "The folder has no files, as if it were not mounted. Nothing was deleted."
            )
        if not exists:
            say("The collection is new: everyone in the tenant may read what an operator publishes in it.")
            if not self.dry_run:
                self.remote.create()
        self.failures |= self.folder.unreadable
        digests = self._digests()
        gone = [external_id for external_id in sorted(stored) if self.folder.lacks(external_id)]
        moves = self._moves(stored, gone, digests) if self.delete else {}
        self._send(self._changed(stored, digests, moves), moves)
        if wait and not self.dry_run:
            self._wait_for_parsing()
        # A document whose file has moved stays, also if that file could not be sent.
        self._delete(sorted(set(gone) - set(moves.values())))
        for external_id in moves.keys() & self.failures.keys():
            self.failures[external_id] += f" {moves[external_id]} is kept in its place."
        self._report({} if self.dry_run else self.remote.documents())
        return not self.failures

    def _digests(self) -> dict[str, str]:
        digests = {}
        for external_id, path in self.folder.files.items():
            try:
                digests[external_id] = digest_of(path)
            except OSError as error:
                self.failures[external_id] = error.strerror or "It cannot be read."
        return digests

    def _moves(self, stored: dict[str, Any], gone: list[str], digests: dict[str, str]) -> dict[str, str]:
        """By each moved file's id, the id that it had."""
        here = dict.fromkeys(self.failures, "") | digests
        new = {one: digest for one, digest in here.items() if one not in stored}
        # An earlier run without --delete may have sent it already, as a document of its own.
        unreviewed = {
            one: digest
            for one, digest in here.items()
            if one in stored and stored[one]["publication"] == "in_review" and not stored[one]["in_use"]
        }
        left = {one: stored[one]["sha256"] for one in gone}
        moves = find_moves(left, new)
        taken = set(moves.values())
        in_use = {one: digest for one, digest in left.items() if stored[one]["in_use"] and one not in taken}
        return moves | find_moves(in_use, unreviewed)

    def _changed(
        self, stored: dict[str, Any], digests: dict[str, str], moves: dict[str, str]
    ) -> dict[str, str]:
        changed = {}
        for external_id, digest in digests.items():
            there = stored.get(external_id)
            if external_id in moves:
                changed[external_id] = "moved"
            elif there is None:
                changed[external_id] = "new"
            elif there["sha256"] != digest or (there["failure"] or {}).get("code") == "crashed":
                changed[external_id] = "changed"
            else:
                self.counts["unchanged"] += 1
        return changed

    def _send(self, changed: dict[str, str], moves: dict[str, str]) -> None:
        for number, (external_id, how) in enumerate(changed.items(), 1):
            origin = f" (from {moves[external_id]})" if external_id in moves else ""
            say(f"[{number}/{len(changed)}] {how}: {external_id}{origin}")
            try:
                if not self.dry_run:
                    self.remote.put(external_id, self.folder.files[external_id], moves.get(external_id))
                self.counts[how] += 1
            except OSError as error:
                self.failures[external_id] = error.strerror or "It cannot be read."
            except Refused as refusal:
                if refusal.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.TOO_MANY_REQUESTS):
                    raise
                self.failures[external_id] = str(refusal)

    def _wait_for_parsing(self) -> None:
        last, since = 0, time.monotonic()
        while (collection := self.remote.describe()) and (pending := collection["counts"]["pending"]):
            if pending != last:
                say(f"{pending:,} still being read")
                last, since = pending, time.monotonic()
            elif time.monotonic() - since > STALLED_SECONDS:
                raise InstallationError(
                    "Everything was sent, but nothing is being read. Is a worker running?"
                )
            time.sleep(POLL_SECONDS + pending / 1000)

    def _delete(self, gone: list[str]) -> None:
        for external_id in gone:
            say(f"{'delete' if self.delete else 'not in the folder, kept without --delete'}: {external_id}")
            if self.delete and not self.dry_run:
                self.remote.delete(external_id)
            self.counts["deleted" if self.delete else "kept"] += 1

    def _report(self, stored: dict[str, Any]) -> None:
        for external_id in self.folder.files:
            if document := stored.get(external_id):
                self._note(external_id, document)
        for external_id, cause in sorted(self.failures.items()):
            say(f"failed: {external_id}: {cause}")
        self.counts["failed"] = len(self.failures)
        kinds = dict.fromkeys(["new", "changed", "unchanged", *(+self.counts)])
        summary = ", ".join(f"{self.counts[kind]:,} {kind}" for kind in kinds)
        say(f"{summary}.{' This was a dry run, and changed nothing.' * self.dry_run}")

    def _note(self, external_id: str, document: Any) -> None:
        if failure := document["failure"]:
            stays = " The earlier version stays in use." * bool(document["in_use"])
            self.failures.setdefault(external_id, f"{failure['message']}{stays}")
            return
        if gaps := [f"{gap['where']} ({gap['code']})" for gap in document["gaps"]]:
            more = f", and {len(gaps) - MOST_GAPS} more" * (len(gaps) > MOST_GAPS)
            say(f"gaps: {external_id}: {'; '.join(gaps[:MOST_GAPS])}{more}")
            self.counts["with gaps"] += 1
        if document["publication"] in ("withdrawn", "rejected"):
            self.counts[document["publication"]] += 1
        elif document["status"] == "pending":
            self.counts["being read"] += 1
        elif document["publication"] == "in_review":
            self.counts["waiting for review"] += 1
