from django.urls import path

from intentions import views

app_name = "intentions"
urlpatterns = [
    path("", views.overview, name="list"),
    path("delete", views.delete, name="delete"),
    path("pause", views.pause, name="pause"),
    path("<uuid:intention_id>/drop", views.drop, name="drop"),
]
