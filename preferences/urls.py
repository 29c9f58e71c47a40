from django.urls import path
from django.utils.translation import gettext_lazy as _

from core.pages.views import Tab
from preferences import views

TAB = Tab(_("Preferences"), "preferences:list")

app_name = "preferences"
urlpatterns = [
    path("", views.overview, name="list"),
    path("undo/<uuid:proposal_id>", views.undo, name="undo"),
    path("<str:namespace>/<str:name>/<str:key>", views.edit, name="edit"),
]
