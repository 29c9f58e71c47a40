"""What each thread does, and how often."""

import random
import threading
from collections.abc import Mapping, Sequence

from benchmarks.faults.traffic import (
    connections,
    conversations,
    documents,
    files,
    history,
    memories,
    personal_data,
    preferences,
)
from benchmarks.faults.traffic.user import Action, User
from benchmarks.faults.wire import Surprise

THINKING_SECONDS = 0.1

Mix = Mapping[Action, float]

EVERYTHING: Mix = {
    conversations.open_round: 10,
    conversations.log_intention: 8,
    conversations.end_session: 2,
    files.upload: 10,
    files.download: 4,
    files.delete: 5,
    preferences.change: 7,
    preferences.change_many: 4,
    memories.remember: 6,
    memories.remember_many: 4,
    memories.replace: 5,
    memories.forget_by_form: 3,
    memories.forget_by_host: 3,
    history.say: 6,
    history.delete_message: 2,
    documents.revise: 8,
    documents.read_all: 5,
    connections.use: 8,
    connections.refresh: 10,
    connections.revoke: 1,
    connections.reuse_refresh_token: 1,
    connections.disconnect: 1,
    personal_data.export: 6,
    personal_data.erase: 1.5,
}
# A thread that is repeating one request does nothing else, so two keep to what the outages must show.
ROUNDS: Mix = {conversations.open_round: 1, documents.read_all: 2}
DOWNLOADS: Mix = {files.download: 10, files.upload: 1}
MIXES = (*[EVERYTHING] * 4, ROUNDS, DOWNLOADS)


def play(users: Sequence[User], mix: Mix, dice: random.Random, over: threading.Event) -> None:
    while not over.wait(dice.uniform(0, 2 * THINKING_SECONDS)):
        user, [action] = dice.choice(users), dice.choices(list(mix), list(mix.values()))
        try:
            user.take_turn(action)
        except Surprise as surprise:
            user.ledger.surprises.append(f"{user.life.mark}: {surprise}")
