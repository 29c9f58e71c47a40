"""Memories for a benchmark's users, saved in the only way there is: through the confirm form."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any

import httpx

from benchmarks.site import AGENT, Site
from tests.journeys.stack import eventually, post_form

BATCH = 1000
_PARTS = (
    "Goes hiking, Cooks dinner, Plays chess, Visits museums, Repairs bicycles, Sings, Paints, Swims, "
    "Reads novels, Grows tomatoes",
    "her sister, a neighbour, the children, an old friend, her father, two colleagues, a cousin, "
    "her partner, the club, a teacher",
    "Kiel, Porto, Lyon, Osaka, Quito, Perth, Tartu, Leeds, Turin, Accra",
    "on Mondays, in spring, after work, once a year, when it rains, at dawn, in winter, on holiday, "
    "at weekends, now and then",
)


def save(site: Site, user: str, memories: Sequence[dict[str, Any]], agent: str = AGENT) -> list[str]:
    """The host proposes, and the person confirms page after page. Gives the memories' ids."""
    ids = []
    with httpx.Client(base_url=site.stack.url, timeout=120) as browser:
        post_form(browser, site.ask("POST", "/sign-in-links", json={"user": user})["url"])
        for start in range(0, len(memories), BATCH):
            body = {"user": user, "agent": agent, "memories": memories[start : start + BATCH]}
            batch = site.ask("POST", "/memory-proposals", json=body)
            ids += [result["id"] for result in batch["results"]]
            while items := re.findall(r'name="item" value="([^"]+)"', browser.get(batch["confirm_url"]).text):
                fields = {
                    "csrfmiddlewaretoken": browser.cookies["sayso_csrf"],
                    "decision": "confirm",
                    "item": items,
                }
                if not browser.post(batch["confirm_url"], data=fields).is_redirect:
                    raise RuntimeError("The confirm form was refused.")
    waiting = "SELECT 1 FROM memories_memory WHERE embedding_model = ''"
    eventually(lambda: not site.stack.sql(waiting), "embedding", seconds=900)
    return ids


def statements(count: int) -> list[str]:
    """Distinct, and about as long as real ones."""
    every = [
        f"{what} with {whom} near {where} {when}, and finds it restful."
        for what, whom, where, when in product(*(part.split(", ") for part in _PARTS))
    ]
    return every[:: len(every) // count][:count]
