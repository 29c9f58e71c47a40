from django.urls import path
from django.utils.translation import gettext_lazy as _

from core.pages.views import Tab
from materials.views import changing, looking

TAB = Tab(_("Materials"), "materials:list")

app_name = "materials"
urlpatterns = [
    path("", looking.overview, name="list"),
    path("upload", changing.upload, name="upload"),
    path("<uuid:material_id>", looking.detail, name="detail"),
    path("<uuid:material_id>/text", looking.text, name="text"),
    path("<uuid:material_id>/original", looking.original, name="original"),
    path("<uuid:material_id>/keep", changing.keep, name="keep"),
    path("<uuid:material_id>/share", changing.share, name="share"),
    path("<uuid:material_id>/revoke/<uuid:grantee_id>", changing.revoke, name="revoke"),
    path("<uuid:material_id>/withdraw", changing.withdraw, name="withdraw"),
    path("<uuid:material_id>/delete", changing.delete, name="delete"),
]
