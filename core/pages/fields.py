from collections.abc import Iterable

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from core import domains
from core.models import Agent


def opt_in_fields(agents: Iterable[Agent]) -> dict[str, forms.Field]:
    """Unticked boxes for what a key gets only on its owner's word, if one of these agents has any of it."""
    declared = {feature for agent in agents for feature in agent.features}
    choices = [(feature, words) for feature, words in domains.opt_ins().items() if feature in declared]
    boxes = forms.MultipleChoiceField(
        label=_("It may also"), choices=choices, required=False, widget=forms.CheckboxSelectMultiple
    )
    return {"features": boxes} if choices else {}


class AgentField(forms.ModelChoiceField[Agent]):
    def __init__(self, agents: QuerySet[Agent]) -> None:
        super().__init__(agents, empty_label=None, label=_("Assistant"))

    def label_from_instance(self, obj: Agent) -> str:
        return obj.label
