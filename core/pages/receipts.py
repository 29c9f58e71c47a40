"""A receipt's counts, in the person's words. What only an operator would count is left out."""

from collections.abc import Mapping

from django.utils.translation import ngettext_lazy

_WORDS = {
    "preferences": ngettext_lazy("%d preference", "%d preferences"),
    "proposals": ngettext_lazy("%d proposal", "%d proposals"),
    "materials": ngettext_lazy("%d file", "%d files"),
    "passages": ngettext_lazy("%d passage of text", "%d passages of text"),
    "grants": ngettext_lazy("%d share", "%d shares"),
    "publications": ngettext_lazy("%d offer to your organisation", "%d offers to your organisation"),
    "intentions": ngettext_lazy("%d intention", "%d intentions"),
    "reasons": ngettext_lazy("%d reason that an agent gave", "%d reasons that agents gave"),
    "sessions": ngettext_lazy("%d conversation record", "%d conversation records"),
    "exports": ngettext_lazy("%d export", "%d exports"),
}


def in_words(counts: Mapping[str, int]) -> list[str]:
    return [words % counts[name] for name, words in _WORDS.items() if counts.get(name)]
