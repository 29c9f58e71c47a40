"""The part of a chat that every example shares."""

import getpass
import sys
from collections.abc import Iterator

from sayso_client import Host, Round

AGENT = "examples/helper"


def turns() -> Iterator[tuple[str, Round]]:
    """Each line that the person types, with the round opened for it."""
    with Host() as sayso:
        language = {"enum": ["en", "de"], "default": "en", "title": "Reply language"}
        sayso.put_agent(
            AGENT,
            title="Helper",
            history="ask",
            preferences={"language": language},
            intentions={"later_session": True},
        )
        user = getpass.getuser()
        session = sayso.open_session(user, AGENT)["id"]
        for path in sys.argv[1:]:
            sayso.upload_material(session, path)
        print(f"Sign in here, so that you can confirm: {sayso.create_sign_in_link(user)['url']}")
        try:
            for question in filter(None, map(str.strip, sys.stdin)):
                yield (
                    question,
                    sayso.open_round(session, message=question, include=["session", "profile"], wait=10),
                )
        finally:
            sayso.end_session(session)
