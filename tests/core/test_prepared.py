from uuid import uuid4

from core.database import prepared
from core.models import Agent, Session
from core.principal import Actor, Principal

compilations = []


@prepared.rows(str)
def projects(who, path):
    compilations.append(who.kind)
    return Session.objects.visible_to(who).filter(project_path=path).values_list("owner__external_id")


@prepared.rows(str)
def titled_in_percent(agent_ids):
    return Agent.objects.filter(pk__in=agent_ids, title__endswith="100%").values_list("name")


@prepared.update
def retitle(name, title):
    return Agent.objects.filter(name=name), {"title": title}


def test_a_queryset_is_compiled_once_for_each_kind_of_principal_and_keeps_its_access_rule(host):
    awkward = "'; DROP TABLE core_session; -- %s %(x)s"
    for user, path in [("ann", awkward), ("bob", awkward), ("bob", "/srv")]:
        host.session(user, project_path=path)
    as_person = {
        user: Principal(Actor.PERSON, host.tenant.pk, person_id=host.person(user).pk)
        for user in ("ann", "bob")
    }

    with host.inside():
        assert sorted(projects(host.who, awkward)) == ["ann", "bob"]
        assert projects(host.who, "/srv") == ["bob"]
        assert projects(as_person["ann"], awkward) == ["ann"]
        assert projects(as_person["bob"], awkward) == ["bob"]
    assert compilations == [Actor.SYSTEM, Actor.PERSON]


def test_updates_constants_and_lists_survive(host):
    with host.inside():
        retitle("helper", "Sure 100%")
        retitle("nobody", "x")
        assert titled_in_percent([uuid4(), Agent.objects.get().pk]) == ["helper"]
        assert titled_in_percent([]) == []
