"""What a tenant holds about one person, as counts and links."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import capfirst

from core.admin import rights
from core.admin.panels import Links, Panel, url_of
from core.admin.sessions import table_of_rounds
from core.admin.site import site
from core.models import Person, Round


def holdings(request: HttpRequest, person: Person) -> Iterator[tuple[str, int]]:
    """A link to each list that has rows of this person's, and how many."""
    admins: dict[Any, Any] = site._registry
    for model, admin in admins.items():
        if admin.in_menu and admin.has_owner and admin.has_view_permission(request):
            count = admin.get_queryset(request).filter(owner=person).count()
            title = capfirst(model._meta.verbose_name_plural)
            yield format_html('<a href="{}">{}</a>', url_of(model, owner=person.pk), title), count


@site.panel(Person)
def what_they_have(request: HttpRequest, person: Person) -> Iterator[Panel]:
    rounds = Round.objects.visible_to(rights.operator(request)).filter(owner=person)
    yield table_of_rounds(rounds, url_of(Round, owner=person.pk))
    held = [format_html("{} {}", title, f"{count:,}") for title, count in holdings(request, person) if count]
    yield Links("Their data", held, "None yet.")
