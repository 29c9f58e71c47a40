"""What views and `core.middleware` agree on: their types, the content security policy, and a view's marks."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]
View = Callable[..., HttpResponseBase]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def own_transactions(view: View) -> View:
    """Mark a page that opens its own transactions, to store files or report what followed a commit."""
    view.own_transactions = True  # type: ignore[attr-defined]
    return view


def changes_login(view: View) -> View:
    """Mark a form that signs in, signs out or enters a tenant, and so does not depend on who is signed in."""
    view.changes_login = True  # type: ignore[attr-defined]
    return view
