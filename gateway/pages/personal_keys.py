"""Keys with which a person connects a desktop client, through `sayso mcp`."""

import json
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from core.auth import credentials
from core.auth.logins import PageRequest
from core.models import PersonalKey
from core.pages.views import page, paged, posted
from gateway.pages import abilities
from gateway.pages.forms import PersonalKeyForm


@page("GET", "POST")
def keys(request: PageRequest) -> HttpResponse:
    form = PersonalKeyForm(posted(request), request.who)
    if form.is_valid():
        # Only the secret's digest is stored, so it is shown in this answer and not after a redirect.
        key, secret = credentials.issue_personal_key(request.who, **form.cleaned_data)
        context = {"key": key, "secret": secret, "configuration": _client_configuration(key, secret)}
        return render(request, "gateway/new_key.html", context)
    live = (
        PersonalKey.objects.visible_to(request.who)
        .filter(revoked_at=None, connected_to="")
        .select_related("agent")
    )
    shown = paged(request, live.order_by("-pk"))
    listing = {
        "form": form,
        "page": shown,
        "keys": abilities.with_abilities(request.who, shown),
        "agents": [(agent, abilities.by_role(request.who, agent)) for agent in form.agents],
    }
    return render(request, "gateway/keys.html", listing)


@page("POST")
def revoke(request: PageRequest, key_id: UUID) -> HttpResponse:
    credentials.revoke_personal_key(request.who, key_id)
    messages.success(request, _("The key is revoked, and its conversations have ended."))
    return redirect("personal_keys")


def _client_configuration(key: PersonalKey, secret: str) -> str:
    server = {
        "command": "/full/path/to/bin/sayso",
        "args": ["mcp", "--agent", key.agent.full_name, "--role", key.role],
        "env": {"SAYSO_URL": settings.SAYSO_PUBLIC_URL, "SAYSO_PERSONAL_KEY": secret},
    }
    return json.dumps({"mcpServers": {"sayso": server}}, indent=2)
