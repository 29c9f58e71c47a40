from django.urls import path

from memories import views

app_name = "memories"
urlpatterns = [
    path("", views.overview, name="list"),
    path("add", views.add, name="add"),
    path("forget", views.forget, name="forget"),
    path("forget-all", views.forget_all, name="forget_all"),
    path("conversation/<uuid:session_id>", views.conversation, name="conversation"),
    path("<uuid:memory_id>", views.edit, name="edit"),
    path("<uuid:memory_id>/pin", views.pin, name="pin"),
    path("<uuid:memory_id>/keep", views.keep, name="keep"),
]
