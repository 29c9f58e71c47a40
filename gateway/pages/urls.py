from django.urls import include, path

from core import domains
from gateway.pages import (
    account,
    activity,
    confirm,
    home,
    look,
    oidc,
    personal_data,
    personal_keys,
    signing_in,
)

urlpatterns = [
    path("", home.root, name="root"),
    path("confirm/", confirm.confirm_all, name="confirm_all"),
    path("confirm/enter", confirm.enter, name="enter_confirm"),
    path("confirm/<uuid:confirmation_id>", confirm.confirm, name="confirm"),
    path("sign-in/<str:token>", signing_in.by_link, name="sign_in"),
    path("login", signing_in.by_password, name="login"),
    path("logout", signing_in.sign_out, name="logout"),
    # allauth fixes the second name, and the name of the argument, which here is the tenant's.
    path("oidc/<slug:provider_id>/login", oidc.start, name="oidc_login"),
    path("oidc/<slug:provider_id>/callback", oidc.callback, name="openid_connect_callback"),
    path("look/<uuid:tenant_id>.css", look.stylesheet, name="tenant_stylesheet"),
    path("look/<uuid:tenant_id>.png", look.logo, name="tenant_logo"),
    path("erasure", personal_data.erasure_progress, name="erasure"),
    path("me/", home.waiting, name="home"),
    *(path(f"me/{one.name}/", include(one.pages)) for one in domains.installed() if one.pages),
    path("me/activity/", activity.activity, name="activity"),
    path("me/account/", account.account, name="account"),
    path("me/account/tenant", account.switch_tenant, name="switch_tenant"),
    path("me/account/password", account.change_password, name="change_password"),
    path("me/account/keys", personal_keys.keys, name="personal_keys"),
    path("me/account/keys/<uuid:key_id>/revoke", personal_keys.revoke, name="revoke_personal_key"),
    path("me/account/connections/<uuid:key_id>/revoke", account.disconnect, name="disconnect"),
    path("me/account/export", personal_data.export, name="export"),
    path("me/account/export/<uuid:export_id>", personal_data.download, name="download_export"),
    path("me/account/erase", personal_data.erase, name="erase"),
]
