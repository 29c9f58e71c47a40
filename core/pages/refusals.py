"""An action's refusal is worded for programs. This says it to a person, in their language."""

from django.conf import settings
from django.utils.translation import gettext as _

from core.errors import Invalid, OverQuota, Problem


def in_words(problem: Problem) -> str:
    setting = problem.members.get("limit", "")
    limit = {"most": getattr(settings, setting, None)}
    if isinstance(problem, OverQuota) and setting:
        return _("There is room for no more than %(most)s of these. Remove some first.") % limit
    if setting.endswith("_CHARACTERS"):
        return _("That is too long. Use at most %(most)s characters.") % limit
    if setting.endswith("_BYTES"):
        return _("That is too long. Shorten it.")
    if words := _by_code().get(problem.code):
        return words
    return _(problem.message if isinstance(problem, Invalid) else problem.detail)


def _by_code() -> dict[str, str]:
    moved_on = _("That has changed since the page was opened. Look at it again.")
    return {
        "already_done": moved_on,
        "illegal_transition": moved_on,
        "stale": moved_on,
        "unknown_key": _("The assistant no longer has this preference."),
        "locked": _("Your organisation has locked this preference."),
        "fresh_sign_in_required": _("To confirm it, sign in again with your password or single sign-on."),
        "ephemeral_session": _("Nothing can be kept from a temporary conversation."),
        "secret": _("This looks like a password, key or card number. Those are never remembered."),
        "not_kept": _("Keep it first, and you can share it with a colleague."),
        "export_not_ready": _("Your export is being made"),
        "unavailable": _("This is briefly unavailable. Try again in a moment."),
        "storage_unavailable": _("This is briefly unavailable. Try again in a moment."),
    }
