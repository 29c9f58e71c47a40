"""People's messages are kept with a round, and some are deleted."""

from benchmarks.faults.traffic.conversations import open_round
from benchmarks.faults.traffic.user import User


def say(user: User) -> None:
    text = f"{user.life.mark} mentioned {user.topic()} under {user.new_note()}."
    user.life.messages[open_round(user, message=text)["kept_message"]] = text


def delete_message(user: User) -> None:
    if user.life.messages:
        doomed = user.dice.choice(list(user.life.messages))
        user.host("forgetting", "DELETE", f"/history/{doomed}", expect=[200], if_repeated=[404])
        user.ledger.writes.append("forgetting")
        user.life.note_deleted(user.life.messages.pop(doomed))
