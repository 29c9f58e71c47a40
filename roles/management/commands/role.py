from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from core.commands import TenantCommand
from core.models import Session
from core.principal import Principal
from roles import actions, api, queries
from roles.models import RoleConfiguration


class Command(TenantCommand):
    help = "Get, list, set or delete a session's role configurations."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("verb", choices=["get", "list", "set", "upsert", "delete"])
        parser.add_argument("--session", type=UUID, required=True)
        parser.add_argument("--role", default="dev")
        parser.add_argument("--skills", help='"all", "" or "a,b"')
        parser.add_argument("--tools", help='"all", "" or "a,b"')
        parser.add_argument("--prompt", help="a template's name")

    def act(self, who: Principal, options: dict[str, Any]) -> object:
        session, role = Session.objects.visible_to(who).get_or_404(pk=options["session"]), options["role"]
        match options["verb"]:
            case "list":
                stored = RoleConfiguration.objects.visible_to(who).filter(session=session).order_by("role")
                return [api.present(configuration) for configuration in stored]
            case "set" | "upsert":
                changes = {
                    field: options[field]
                    for field in ("skills", "tools", "prompt")
                    if options[field] is not None
                }
                actions.configure_role(who, session, role, changes)
            case "delete":
                actions.remove_configuration(who, session, role)
        return queries.role_in_effect(who, session.pk, session.agent_id, role)
