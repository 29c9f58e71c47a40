"""New tokens, made so that a repeated refresh can be given the same answer.

Clients refresh once for each parallel call, and again when an answer is lost. The toolkit's grace period for
that needs tokens stored in the clear. Here each pair is instead a keyed hash of the refresh token that it
replaces, so it can be worked out again, and a repeat starts no second line of tokens.
"""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac
from oauth2_provider.models import RefreshToken

from core.auth.credentials import digest_of

_ACCESS, _REFRESH = "sayso_at_", "sayso_rt_"


def new_access_token(request: Any) -> str:
    return _following(_replaced_by(request), _ACCESS)


def new_refresh_token(request: Any) -> str:
    return _following(_replaced_by(request), _REFRESH)


def _replaced_by(request: Any) -> str:
    return str(request.refresh_token) if request.grant_type == "refresh_token" else secrets.token_urlsafe(32)


def _following(refresh_token: str, prefix: str) -> str:
    return prefix + salted_hmac(prefix, refresh_token, algorithm="sha256").hexdigest()


def last_refresh(sent: RefreshToken, secret: str) -> tuple[str, RefreshToken] | None:
    """For a token that was replaced moments ago: the secret that the live token replaced, and that token."""
    grace = timedelta(seconds=settings.SAYSO_OAUTH_REPEAT_SECONDS)
    if sent.revoked is None or sent.revoked + grace <= timezone.now():
        return None
    family = RefreshToken.objects.filter(token_family=sent.token_family)
    if live := family.filter(revoked=None, access_token__isnull=False).select_related("access_token").first():
        for _ in range(family.filter(revoked__gte=sent.revoked).count()):
            following = _following(secret, _REFRESH)
            if digest_of(following) == live.token_checksum:
                return secret, live
            secret = following
    return None
