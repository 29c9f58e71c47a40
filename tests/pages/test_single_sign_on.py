import io
import time

import httpx
import pytest
from django.core.management import call_command
from django.test import Client

from core.models import Tenant
from core.principal import Standing
from tests.pages.identity_provider import CLIENT_ID, CLIENT_SECRET, IdentityProvider


@pytest.fixture
def provider(host, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with IdentityProvider() as running:
        Tenant.objects.update(
            oidc_issuer=running.issuer, oidc_client_id=CLIENT_ID, oidc_client_secret=CLIENT_SECRET
        )
        yield running
        running.shutdown()


def sign_in(browser, to="/me/", returning_in=None):
    at_provider = browser.get("/oidc/acme/login", {"next": to})["Location"]
    return (returning_in or browser).get(httpx.get(at_provider).headers["Location"])


def is_signed_in(browser):
    return browser.get("/me/").status_code == 200


def test_the_configured_claim_names_the_hosts_user_who_lands_where_they_wanted(provider, ann, sql):
    Tenant.objects.update(oidc_user_claim="staff_id")
    provider.claims = {"sub": "8f1", "staff_id": "ann", "email": "bob"}
    wanted, browser = f"/confirm/{ann.propose('language', 'de')['id']}", Client()
    assert "/oidc/acme/login" in browser.get(wanted, follow=True).text

    assert sign_in(browser, wanted)["Location"] == wanted
    browser.post(wanted, {"decision": "confirm"})

    assert sql("SELECT status, signed_in_by FROM preferences_proposal") == [("confirmed", "oidc")]


@pytest.mark.parametrize(("verified", "admitted"), [(True, True), (False, False), (None, False)])
def test_an_email_counts_only_if_the_provider_verified_it(provider, verified, admitted):
    Tenant.objects.update(oidc_user_claim="email")
    provider.claims = {"sub": "8f1", "email": "ann@acme.test", "email_verified": verified}
    browser = Client()
    sign_in(browser)
    assert is_signed_in(browser) is admitted


EMAIL = {"email": "ann@acme.test"}


@pytest.mark.parametrize(
    ("id_token", "userinfo", "admitted"),
    [
        pytest.param(EMAIL, EMAIL | {"email_verified": True}, True, id="okta"),
        pytest.param(EMAIL | {"xms_edov": True}, EMAIL, True, id="entra"),
        pytest.param(EMAIL | {"email_verified": True}, EMAIL | {"email_verified": "true"}, True, id="string"),
        pytest.param(EMAIL | {"xms_edov": False}, EMAIL, False, id="entra-unverified"),
        pytest.param(EMAIL | {"email_verified": "false"}, EMAIL, False, id="false-string"),
        pytest.param(EMAIL, {"email": "eve@acme.test", "email_verified": True}, False, id="another-address"),
        pytest.param(
            EMAIL | {"email_verified": False}, EMAIL | {"email_verified": True}, False, id="at-odds"
        ),
    ],
)
def test_each_providers_way_of_vouching_for_an_email(provider, id_token, userinfo, admitted):
    Tenant.objects.update(oidc_user_claim="email")
    provider.claims, provider.userinfo = {"sub": "8f1", **id_token}, {"sub": "8f1", **userinfo}
    browser = Client()
    sign_in(browser)
    assert is_signed_in(browser) is admitted


@pytest.mark.parametrize("decodes", [True, False])
def test_a_client_that_is_registered_for_basic_authentication_signs_in(provider, decodes):
    provider.client_method, provider.decodes_basic = "client_secret_basic", decodes
    browser = Client()
    sign_in(browser)
    assert is_signed_in(browser)


def test_a_wrong_secret_is_refused_whichever_way_it_is_sent(provider):
    Tenant.objects.update(oidc_client_secret="mistyped")
    assert sign_in(Client()).status_code == 403


@pytest.mark.parametrize(("claim", "usable"), [("preferred_username", False), ("upn", False), ("oid", True)])
def test_a_claim_that_people_can_change_is_not_saved_and_signs_nobody_in(provider, host, claim, usable):
    form = {"oidc_issuer": provider.issuer, "oidc_client_id": CLIENT_ID, "oidc_user_claim": claim}
    page = host.browser("ada", Standing.ADMIN).post(f"/admin/core/tenant/{host.tenant.pk}/sign-in/", form)
    assert ("Whoever can take a name" not in page.text) is usable
    assert (Tenant.objects.get().oidc_user_claim == claim) is usable

    Tenant.objects.update(oidc_user_claim=claim)
    provider.claims, browser = {"sub": "8f1", claim: "ann"}, Client()
    sign_in(browser)
    assert is_signed_in(browser) is usable

    call_command("prepare", "--no-migrate", stderr=(said := io.StringIO()))
    home = host.browser("ada", Standing.ADMIN).get("/admin/", follow=True).text
    assert ["Single sign-on is refused" not in text for text in (said.getvalue(), home)] == [usable] * 2


@pytest.mark.parametrize("wrong", [{"aud": "another client"}, {"iss": "https://a.test"}, {"exp": 1}])
def test_a_token_that_is_not_for_this_sign_in_is_refused(provider, wrong):
    provider.claims |= wrong
    browser = Client()
    assert sign_in(browser).status_code == 403
    assert not is_signed_in(browser)


def test_an_answer_works_only_in_the_browser_that_asked(provider):
    victim = Client()
    assert sign_in(Client(), returning_in=victim).status_code == 403
    assert not is_signed_in(victim)


def test_an_old_session_at_the_provider_is_not_a_fresh_sign_in(provider, host, ann):
    host.declare(preferences={"payee": {"type": "string", "sensitive": True}})
    provider.claims["auth_time"] = int(time.time()) - 3600
    proposal, browser = ann.propose("payee", "someone"), Client()

    sign_in(browser)
    browser.post(f"/confirm/{proposal['id']}", {"decision": "confirm"})

    assert ann.call("preference.status", id=proposal["id"])["status"] == "pending"


def test_a_provider_that_is_down_gets_a_page_that_says_so(provider):
    provider.shutdown()
    provider.server_close()
    page = Client().get("/oidc/acme/login")
    assert (page.status_code, "did not answer" in page.text) == (502, True)


@pytest.mark.parametrize("dated", [True, False])
def test_a_token_is_fresh_only_if_it_says_when_the_person_signed_in(provider, host, ann, dated):
    host.declare(preferences={"payee": {"type": "string", "sensitive": True}})
    provider.claims |= {"auth_time": int(time.time())} if dated else {}
    proposal, browser = ann.propose("payee", "someone"), Client()

    sign_in(browser)
    page = browser.post(f"/confirm/{proposal['id']}", {"decision": "confirm"}, follow=True)

    assert ann.call("preference.status", id=proposal["id"])["status"] == ("confirmed" if dated else "pending")
    assert ("did not say when you signed in" in page.text) is not dated
