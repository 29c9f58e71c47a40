"""Passwords, their lockout, and single sign-on."""

from datetime import timedelta

from config.settings.environment import number

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]

AXES_FAILURE_LIMIT = number("SAYSO_LOCKOUT_FAILURES", 5)
AXES_COOLOFF_TIME = timedelta(seconds=number("SAYSO_LOCKOUT_SECONDS", 900))
# By username alone: behind a proxy everyone has one address, and a guesser has many.
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "signing_in/locked_out.html"
# Axes stores the fields of a failed form, except these.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "old_password", "new_password1", "new_password2"]
# Its log of logins would hold the paths of sign-in links, and usernames that outlive an erasure.
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

SOCIALACCOUNT_ADAPTER = "gateway.pages.oidc.Adapter"
