import json
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from core.commands import TenantCommand
from core.models import Person
from core.principal import Principal
from gateway.actions import exports

INDEX = "users.jsonl"


class Command(TenantCommand):
    help = (
        f"Export everyone in a tenant into a new folder: a ZIP for each, and {INDEX}, which says whose it is."
    )
    atomic = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path)

    def act(self, who: Principal, options: dict[str, Any]) -> object:
        try:
            options["folder"].mkdir(mode=0o700, parents=True)
            return {"folder": options["folder"].resolve(), "counts": self._export(who, options["folder"])}
        except FileExistsError:
            raise CommandError(f"{options['folder']} exists already. Name a new folder.") from None
        except OSError as error:
            raise CommandError(f"The export stopped: {error}. Only what {INDEX} lists is whole.") from None

    def _export(self, who: Principal, folder: Path) -> Counter[str]:
        people = Person.objects.visible_to(who).filter(erasing=False)
        counts: Counter[str] = Counter()
        with (folder / INDEX).open("w", encoding="utf-8") as index:
            for person_id in list(people.order_by("pk").values_list("pk", flat=True)):
                if person := people.filter(pk=person_id).first():  # unless erased meanwhile
                    name = f"{person_id}.zip"  # a user id need not be a file's name
                    with (folder / name).open("wb") as file:
                        counts += exports.write_now(who.later(), person, file)
                    print(json.dumps({"user": person.external_id, "file": name}), file=index, flush=True)
        return counts
