"""The sentences of the activity page that more than one domain needs."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise


class Sentence(NamedTuple):
    """What happened, with `%(who)s` for whoever acted and `%(what)s` for a count such as "3 files".

    Most languages have another verb for "you", so the reader's own acts have a sentence of their own.
    """

    by_another: StrOrPromise = ""
    by_you: StrOrPromise = ""


REQUESTS = ngettext_lazy("%d request", "%d requests")

ASKED = Sentence(_("%(who)s made %(what)s."), _("You made %(what)s."))
PROPOSED = Sentence(_("%(who)s proposed %(what)s."), _("You proposed %(what)s."))
ASKED_TO_FORGET = Sentence(_("%(who)s asked to forget %(what)s."))
CONFIRMED = Sentence(by_you=_("You confirmed %(what)s."))
DECLINED = Sentence(by_you=_("You declined %(what)s."))
CANCELLED = Sentence(by_you=_("You cancelled %(what)s."))
WITHDREW = Sentence(_("%(who)s withdrew %(what)s."), _("You withdrew %(what)s."))
EXPIRED = Sentence(_("Time ran out for %(what)s."))
OUTDATED = Sentence(_("%(what)s no longer applied."))
KEPT = Sentence(by_you=_("You kept %(what)s."))
CHANGED = Sentence(_("%(who)s changed %(what)s."), _("You changed %(what)s."))
DELETED = Sentence(_("%(who)s deleted %(what)s."), _("You deleted %(what)s."))
READ = Sentence(_("%(who)s read %(what)s in one conversation."))
