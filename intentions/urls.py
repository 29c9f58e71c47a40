from django.urls import path
from django.utils.translation import gettext_lazy as _

from core.pages.views import Tab
from intentions import views

TAB = Tab(_("Intentions"), "intentions:list")

app_name = "intentions"
urlpatterns = [
    path("", views.overview, name="list"),
    path("pause", views.pause, name="pause"),
    path("<uuid:intention_id>/drop", views.drop, name="drop"),
]
