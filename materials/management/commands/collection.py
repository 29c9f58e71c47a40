from argparse import ArgumentParser
from typing import Any

from core.commands import TenantCommand
from core.principal import Principal
from materials import queries
from materials.actions import collections
from materials.api.collections import present
from materials.models import ReviewPolicy

POLICIES = {"trust": ReviewPolicy.TRUSTED, "distrust": ReviewPolicy.REQUIRED}
OWN_WORDS = {"own-words": True, "outside-words": False}


class Command(TenantCommand):
    help = (
        "Trust a collection's source, so that its documents need no review, or stop trusting it. "
        "Mark it as the tenant's own words, which expose no session, or as outside words."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("verb", choices=[*POLICIES, *OWN_WORDS])
        parser.add_argument("--name", required=True, help="the collection's name")

    def act(self, who: Principal, options: dict[str, Any]) -> object:
        if options["verb"] in POLICIES:
            collections.set_review(who, options["name"], POLICIES[options["verb"]])
        else:
            collections.set_own_words(who, options["name"], OWN_WORDS[options["verb"]])
        return present(queries.get_collection(who, options["name"]))
