from contextlib import contextmanager

import pytest

from core.principal import Actor, Principal, Standing


@pytest.fixture
def as_person(host):
    return lambda user: Principal(Actor.PERSON, host.tenant.pk, person_id=host.person(user).pk)


@pytest.fixture
def operator(host):
    person = host.person("olga", Standing.OPERATOR)
    return Principal(Actor.OPERATOR, host.tenant.pk, person_id=person.pk, standing=Standing.OPERATOR)


@pytest.fixture
def storage_down(settings):
    """A context in which the storage folder is gone, as when its disk is unmounted."""
    folder = settings.STORAGES["default"]["OPTIONS"]["location"]

    @contextmanager
    def outage():
        away = folder.rename(folder.with_name("away"))
        folder.touch()
        try:
            yield
        finally:
            folder.unlink()
            away.rename(folder)

    return outage
