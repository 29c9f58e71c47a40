"""People, their logins and their groups."""

import secrets
from collections.abc import Collection, Sequence

from axes.utils import reset as forget_failures
from django.contrib.auth import models as auth_models
from django.contrib.auth.hashers import make_password

from core.auth import credentials
from core.database import statements
from core.errors import Conflict, NotFound
from core.ids import new_id
from core.models import Account, Group, Person, Tenant
from core.principal import Principal, Standing
from core.records import audit, journal
from core.records.activity import CoreActivity


def find_person(who: Principal, external_id: str) -> Person | None:
    return Person.objects.visible_to(who).filter(external_id=external_id).first()


def ensure_person(who: Principal, external_id: str) -> Person:
    """The person that the host knows by this id, created on first use."""
    return ensure_people(who, [external_id])[0]


def ensure_people(who: Principal, external_ids: Collection[str]) -> list[Person]:
    """The same for many ids, in a few statements."""
    wanted = Person.objects.visible_to(who).filter(external_id__in=external_ids)
    found = list(wanted)
    if missing := set(external_ids).difference(person.external_id for person in found):
        _create_people(who, sorted(missing))
        found = list(wanted.all())
    if any(person.erasing for person in found):
        raise Conflict(
            "This user is being erased. Try again once the erasure is done.", code="erasure_running"
        )
    return found


def _create_people(who: Principal, external_ids: Sequence[str]) -> None:
    """Create people with their logins. Where another request creates one at the same time, its own stands."""
    # No foreign key guards a tenant's rows, so this keeps a person from outliving its deletion.
    if not statements.run("SELECT 1 FROM core_tenant WHERE id = $1::uuid FOR KEY SHARE", who.tenant_id):
        raise NotFound("The tenant has been deleted.")
    unusable = make_password(None)
    accounts = Account.objects.bulk_create(
        Account(username=_placeholder_username(), password=unusable) for _ in external_ids
    )
    new = [
        Person(tenant_id=who.tenant_id, account=account, external_id=external_id)
        for account, external_id in zip(accounts, external_ids, strict=True)
    ]
    Person.objects.bulk_create(new, ignore_conflicts=True)
    created = set(Person.objects.filter(pk__in=[person.pk for person in new]).values_list("pk", flat=True))
    if unused := [person.account_id for person in new if person.pk not in created]:
        Account.objects.filter(pk__in=unused).delete()
    statements.insert_many(
        [audit.entry(who, CoreActivity.PERSON_CREATED, "person", pk, person_id=pk) for pk in sorted(created)]
    )


def _placeholder_username() -> str:
    return f"person-{new_id().hex}"


def set_standing(who: Principal, person: Person, standing: Standing) -> None:
    if Standing.values.index(standing) < Standing.values.index(person.standing):
        journal.record(who, CoreActivity.PERSON_STANDING_SET, [person.pk])
    person.standing = standing
    person.save(update_fields=["standing"])
    account = person.account
    account.is_staff = account.is_superuser or account.memberships.exclude(standing=Standing.MEMBER).exists()
    account.save(update_fields=["is_staff"])
    audit.record(who, CoreActivity.PERSON_STANDING_SET, person, person_id=person.pk, standing=standing)


def issue_password(who: Principal, person: Person) -> tuple[str, str]:
    """Give a person a new generated password, and return their username with it."""
    account = person.account
    if not account.has_usable_password():
        account.username = _free_username(person)
    password = secrets.token_urlsafe(15)
    _replace_password(who, person, password)
    forget_failures(username=account.username)
    audit.record(who, CoreActivity.PERSON_PASSWORD_ISSUED, person, person_id=person.pk)
    return account.username, password


def change_password(who: Principal, person: Person, password: str) -> None:
    _replace_password(who, person, password)
    audit.record(who, CoreActivity.PERSON_PASSWORD_CHANGED, person, person_id=person.pk)


def _replace_password(who: Principal, person: Person, password: str) -> None:
    account = person.account
    account.password_id = new_id()
    if account.has_usable_password():
        journal.record(who, CoreActivity.PERSON_PASSWORD_CHANGED, [account.pk, account.password_id])
    account.set_password(password)
    account.save(update_fields=["username", "password", "password_id"])
    credentials.end_connections(who, person)


def _free_username(person: Person) -> str:
    # Usernames are global and user ids are not: another tenant's login is never taken over.
    tenant = Tenant.objects.get(pk=person.tenant_id)
    for wanted in (person.external_id, f"{person.external_id}@{tenant.name}"):
        username = Account.normalize_username(wanted).strip()
        if 0 < len(username) <= 150 and not Account.objects.filter(username=username).exists():
            return username
    return person.account.username


def create_group(who: Principal, title: str, *, managed_by_host: bool = False) -> Group:
    group_id = new_id()
    auth_group = auth_models.Group.objects.create(name=str(group_id))
    group = Group.objects.create(
        id=group_id,
        tenant_id=who.tenant_id,
        title=title,
        auth_group=auth_group,
        managed_by_host=managed_by_host,
    )
    audit.record(who, CoreActivity.GROUP_CREATED, group)
    return group
