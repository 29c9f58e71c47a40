from django.urls import path

from gateway.pages import confirm, home, signing_in

urlpatterns = [
    path("", home.root, name="root"),
    path("confirm/<uuid:confirmation_id>", confirm.confirm, name="confirm"),
    path("sign-in/<str:token>", signing_in.by_link, name="sign_in"),
    path("login", signing_in.by_password, name="login"),
    path("logout", signing_in.sign_out, name="logout"),
    path("me/", home.waiting, name="home"),
]
