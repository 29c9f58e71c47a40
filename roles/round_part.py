"""The role's prompt in a round."""

from typing import Any

from django.db.models import QuerySet

from core.database import prepared
from core.principal import Principal
from core.rounds import Delivery, Part, Reads
from roles.builtin import BUILTIN_PROMPTS, DEFAULT_ROLE
from roles.models import PromptTemplate


@prepared.rows(str)
def _template(agent: Principal, name: str) -> QuerySet[Any, Any]:
    return PromptTemplate.objects.visible_to(agent).filter(name=name).values_list("text")


class PromptPart(Part[object]):
    """The tenant's template of the role's name, else the built-in one. Never another role's."""

    def gather(self) -> Reads:
        self.template = _template.statement(self.agent, self.opening.prompt_name)
        return [self.template]

    def deliver(self) -> Delivery:
        name = self.opening.prompt_name
        prompt = next(iter(self.template.result), BUILTIN_PROMPTS.get(name))
        if prompt is None:
            note = f"There is no prompt template named {name}, so the prompt is empty."
            return Delivery(answer={"prompt": "", "prompt_is_default": False, "notes": [note]})
        is_default = name == DEFAULT_ROLE and not self.template.result
        return Delivery(answer={"prompt": prompt, "prompt_is_default": is_default})
