from django.urls import path

from history import views

app_name = "history"
urlpatterns = [
    path("", views.overview, name="list"),
    path("on", views.turn_on, name="on"),
    path("off", views.turn_off, name="off"),
    path("delete", views.delete_everything, name="delete_everything"),
    path("<uuid:message_id>/chat", views.chat, name="chat"),
    path("<uuid:message_id>/chat/delete", views.delete_chat, name="delete_chat"),
    path("<uuid:message_id>/delete", views.delete_message, name="delete_message"),
    path("<uuid:message_id>/keep", views.keep_message, name="keep_message"),
]
