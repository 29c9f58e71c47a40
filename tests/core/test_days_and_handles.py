from datetime import UTC, datetime
from uuid import UUID

import pytest

from core import handles
from core.database.tenancy import in_tenant
from core.days import Period
from core.errors import Invalid, NotFound
from core.ids import new_id
from core.models import Session
from core.principal import Actor, Principal
from core.schemas import Input, parse
from tests.cast import AGENT, Host


class Named(Input):
    id: handles.Reference


def test_a_period_is_whole_days_of_the_person():
    who = Principal(Actor.AGENT, new_id(), time_zone="Pacific/Auckland")

    start, end = parse(Period, {"since": "2026-01-05", "until": "2026-01-05"}).moments(who)

    assert (start, end) == (datetime(2026, 1, 4, 11, tzinfo=UTC), datetime(2026, 1, 5, 11, tzinfo=UTC))
    with pytest.raises(Invalid, match="until"):
        parse(Period, {"since": "2026-01-05", "until": "2026-01-04"})


def test_a_handle_or_the_whole_id_names_a_row(db):
    host = Host("acme")
    host.declare()
    id_ = UUID(host.post("/sessions", {"user": "ann", "agent": AGENT})["id"])

    with in_tenant(host.tenant.pk):
        for given in (handles.of(id_), str(id_)):
            assert handles.resolve(parse(Named, {"id": given}).id, Session.objects.all()) == id_
        with pytest.raises(NotFound):
            handles.resolve(handles.of(new_id()), Session.objects.all())


def test_a_session_keeps_its_project_and_follows_the_person_to_another_time_zone(db):
    host = Host("acme")
    host.declare()
    body = {"user": "ann", "agent": AGENT, "external_id": "chat"}
    host.post("/sessions", body | {"project": "shop", "time_zone": "Europe/Berlin"})

    resumed = host.post("/sessions", body | {"time_zone": "Asia/Tokyo"}, expect=200)

    assert (resumed["project"], resumed["time_zone"]) == ("shop", "Asia/Tokyo")
    host.post("/sessions", body | {"project": "blog"}, expect=409)
    assert host.post("/sessions", body | {"time_zone": "Mars"}, expect=422)["field"] == "time_zone"
