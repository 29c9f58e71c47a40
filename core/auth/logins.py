"""Browser logins: which tenant one is for, how it was made, and the principal that follows."""

from datetime import UTC, datetime
from uuid import UUID

from django.contrib import auth
from django.http import HttpRequest
from django.utils import timezone

from core.database.tenancy import in_tenant
from core.models import Account, Person
from core.principal import Actor, Principal, SignInMethod, Standing
from core.records import audit
from core.records.activity import CoreActivity

TENANT = "sayso_tenant"
METHOD = "sayso_signed_in_by"
MOMENT = "sayso_signed_in_at"
BACKEND = "django.contrib.auth.backends.ModelBackend"
# For `proved_at`, when an identity provider does not say.
UNKNOWN_MOMENT = datetime.fromtimestamp(0, UTC)


class PageRequest(HttpRequest):
    """A request behind `core.middleware.tenant_pages`, from someone who is signed in to a tenant."""

    who: Principal
    person: Person


def start_login(
    request: HttpRequest,
    account: Account,
    method: SignInMethod,
    person: Person | None,
    proved_at: datetime | None = None,
) -> None:
    """Sign in. Only a superuser who belongs to no tenant yet has no person."""
    # A link must not inherit the rights of a password login in the same browser.
    request.session.flush()
    csrf_secret = request.META.get("CSRF_COOKIE")
    auth.login(request, account, backend=BACKEND)
    # Django has made a new secret, which would fail the forms open in other tabs. The old one gives nothing
    # away: the Origin header is checked too, and a form's stamp ties it to one person.
    if csrf_secret:
        request.META["CSRF_COOKIE"] = csrf_secret
    request.session.update({METHOD: method.value, MOMENT: (proved_at or timezone.now()).timestamp()})
    if person is not None:
        request.session[TENANT] = str(person.tenant_id)
        record_sign_in(person, method)


def record_sign_in(person: Person, method: SignInMethod) -> None:
    with in_tenant(person.tenant_id):
        who = Principal(Actor.PERSON, person.tenant_id, person_id=person.pk)
        audit.record(who, CoreActivity.PERSON_SIGNED_IN, person, person_id=person.pk, signed_in_by=method)


def sign_in_method(request: HttpRequest) -> SignInMethod | None:
    method = request.session.get(METHOD)
    return SignInMethod(method) if method and request.user.is_authenticated else None


def may_switch_tenant(request: HttpRequest) -> bool:
    """A link or an identity provider speaks for one tenant only."""
    return sign_in_method(request) is SignInMethod.PASSWORD


def switch_tenant(request: HttpRequest, tenant_id: UUID) -> bool:
    """Move a password login to another tenant that it belongs to. False if it may not."""
    allowed = may_switch_tenant(request) and _person(request, tenant_id) is not None
    if allowed:
        request.session[TENANT] = str(tenant_id)
    return allowed


def current_person(request: HttpRequest) -> Person | None:
    method, tenant_id = sign_in_method(request), request.session.get(TENANT)
    person = _person(request, UUID(tenant_id)) if method and tenant_id else None
    if person is not None and method is SignInMethod.LINK and not person.tenant.sign_in_links:
        return None
    return person


def _person(request: HttpRequest, tenant_id: UUID) -> Person | None:
    people = Person.objects.select_related("tenant")
    return people.filter(account_id=str(request.user.pk), tenant_id=tenant_id, erasing=False).first()


def principal_of(request: HttpRequest, person: Person, *, as_operator: bool) -> Principal:
    method = sign_in_method(request)
    # A host can make a link for any user, so a link never carries admin rights.
    standing = Standing.MEMBER if method is SignInMethod.LINK else Standing(person.standing)
    return Principal(
        Actor.OPERATOR if as_operator and standing is not Standing.MEMBER else Actor.PERSON,
        person.tenant_id,
        person_id=person.pk,
        standing=standing,
        signed_in_by=method,
        signed_in_at=datetime.fromtimestamp(request.session[MOMENT], UTC),
    )
