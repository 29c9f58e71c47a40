"""One run: start a stack, keep it busy while its parts fail one at a time, and let it settle."""

import math
import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

from benchmarks.faults import checks, outages, tenants
from benchmarks.faults.ledger import Ledger
from benchmarks.faults.traffic import documents
from benchmarks.faults.traffic.mixes import EVERYTHING, MIXES, play
from benchmarks.faults.traffic.user import User
from benchmarks.faults.webhooks import Inbox
from tests.journeys.stack import Stack, eventually
from tests.receiver import Receiver

TENANTS = ("acme", "globex")
CALM_SECONDS = (1.0, 4.0)
STUCK_SECONDS = 240
MIXED_THREADS = MIXES.count(EVERYTHING)


class Run(NamedTuple):
    stack: Stack
    ledger: Ledger
    users: list[User]
    settled_in: float


@contextmanager
def fault_run(
    folder: Path,
    faults: Mapping[str, int],
    *,
    seed: int,
    users: int,
    seconds: float = math.inf,
    on_outage: Callable[[Ledger], object] = id,
) -> Iterator[Run]:
    """Yields the settled stack, still running. The seed fixes every choice, though not the timing.

    `faults` says how often each part fails. None begins after `seconds`.
    """
    dice, ledger, deadline = random.Random(seed), Ledger(), time.monotonic() + seconds
    with ExitStack() as running:
        inbox = Inbox(running.enter_context(Receiver()), ledger, random.Random(dice.random()))
        # No token expires, so only its revocation can explain a refusal.
        settings = {"SAYSO_WEBHOOK_ALLOWED_HOSTS": inbox.address, "SAYSO_OAUTH_TOKEN_SECONDS": "604800"}
        # So that a reused refresh token ends its connection at once, and not only after two minutes.
        settings["SAYSO_OAUTH_REPEAT_SECONDS"] = "0"
        stack = Stack(folder / "data", settings)
        may_fill = running.enter_context(outages.small_disk(stack))
        running.enter_context(stack)
        ledger.tenants = {name: tenants.set_up(stack, name, inbox) for name in TENANTS}

        crowd = []
        for number in range(users + len(MIXES) - MIXED_THREADS):
            http = running.enter_context(httpx.Client(base_url=stack.url, timeout=30, trust_env=False))
            tenant = ledger.tenants[TENANTS[number % 2]]
            crowd.append(User(http, tenant, number // 2, ledger, random.Random(dice.random())))
        for user in crowd[:users]:
            documents.revise(user)
        settle(stack)

        schedule = [part for part in faults if may_fill or part != outages.DISK for _ in range(faults[part])]
        dice.shuffle(schedule)
        with _busy(crowd[:users], crowd[users:], dice):
            time.sleep(max(CALM_SECONDS))
            for part in schedule:
                if time.monotonic() > deadline:
                    break
                ledger.outages.append(outages.inflict(stack, part, dice))
                on_outage(ledger)
                eventually(lambda: _rounds_flow(ledger), "a round after the outage")
                time.sleep(dice.uniform(*CALM_SECONDS))
        yield Run(stack, ledger, crowd, settle(stack))


def _rounds_flow(ledger: Ledger) -> bool:
    """A restarted process is slow at first, and the next fault must meet traffic that is under way."""
    recovered = ledger.outages[-1].recovered
    return any(one.kind == "round" and one.started > recovered for one in ledger.attempts)


@contextmanager
def _busy(mixed: Sequence[User], specialists: Sequence[User], dice: random.Random) -> Iterator[None]:
    groups = [mixed[start::MIXED_THREADS] for start in range(MIXED_THREADS)]
    groups += [[user] for user in specialists]
    over = threading.Event()
    with ThreadPoolExecutor(len(MIXES)) as threads:
        players = [
            threads.submit(play, group, mix, random.Random(dice.random()), over)
            for group, mix in zip(groups, MIXES, strict=True)
        ]
        try:
            yield
        finally:
            over.set()
        for player in players:
            player.result()


def settle(stack: Stack) -> float:
    """Wait for the workers and the sweep, and give the seconds that they took.

    A long run leaves a backlog, so this gives up only when that has stopped shrinking.
    """
    # The sweep leaves a file that is still arriving for a quarter of an hour. Nobody is sending now.
    stack.sql(
        "UPDATE core_storedfile SET created_at = created_at - interval '1 hour' WHERE state = 'arriving'"
    )
    started = shrank = time.monotonic()
    fewest = math.inf
    while (left := len(stack.sql(checks.UNFINISHED))) and time.monotonic() < shrank + STUCK_SECONDS:
        if left < fewest:
            fewest, shrank = left, time.monotonic()
        time.sleep(0.5)
    return time.monotonic() - started
