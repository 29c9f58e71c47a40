"""The admin's only way to write: a form whose `perform` calls one audited action."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from django import forms
from django.db import models
from django.http import HttpRequest
from django.utils.text import capfirst

from core.admin import edit_conflicts, rights
from core.admin.columns import plain_label
from core.admin.panels import Panel
from core.errors import Invalid, Problem
from core.models import Agent
from core.principal import Principal, Standing

M = TypeVar("M", bound=models.Model)


@dataclass(frozen=True)
class Done:
    message: str
    # Where to go next. By default: the row that was operated on, or the list after a deletion.
    then: models.Model | str | None = None
    # Shown once, in the answer to the POST. A message would pass through a cookie.
    secrets: Mapping[str, str] = field(default_factory=dict)
    warnings: Sequence[str] = ()


class Operation(forms.Form):
    """Offered on a model's list."""

    do_not_call_in_templates = True  # the buttons are drawn from the classes

    slug: ClassVar[str] = "add"
    title: ClassVar[str]
    explanation: ClassVar[str] = ""
    button: ClassVar[str] = "Save"
    needs: ClassVar[Standing] = Standing.OPERATOR
    destructive: ClassVar[bool] = False
    # It is the main task of the page that offers it. Where none is, adding or editing is.
    leads: ClassVar[bool] = False
    # For an action that has to run outside the page's transaction.
    own_transactions: ClassVar[bool] = False

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        posted = request.method == "POST"
        super().__init__(request.POST if posted else None, request.FILES if posted else None, label_suffix="")
        self.prepare()

    @classmethod
    def is_permitted(cls, request: HttpRequest) -> bool:
        return rights.has_standing(request, cls.needs)

    @property
    def who(self) -> Principal:
        return rights.operator(self.request)

    def prepare(self) -> None:
        """Fill in whatever depends on the request or the row: choices, and initial values."""

    def panels(self) -> Sequence[Panel]:
        """What to show above the form."""
        return []

    def results(self) -> Sequence[Panel]:
        """What to show below the form."""
        return []

    def perform(self) -> Done:
        raise NotImplementedError

    def refuse(self, problem: Problem) -> None:
        """Show an action's refusal, at its field if it names one."""
        if isinstance(problem, Invalid) and problem.field in self.fields:
            self.add_error(problem.field, problem.message)
        else:
            self.add_error(None, problem.detail)


class RowOperation(Operation, Generic[M]):
    """Offered on one row's page. The row has come through `visible_to`."""

    slug = "edit"
    title = "Edit"
    # What someone else changed between the drawing of this form and its sending.
    conflict: Panel | None = None

    def __init__(self, request: HttpRequest, row: M) -> None:
        self.row = row
        super().__init__(request)

    @classmethod
    def suits(cls, request: HttpRequest, row: M) -> bool:
        """Whether the row is in a state for this. The action checks again, under its own lock."""
        return True

    def prepare(self) -> None:
        self.initial = {name: getattr(self.row, name) for name in self.fields if hasattr(self.row, name)}

    def drawn_from(self) -> str:
        return json.dumps(edit_conflicts.stored_values(self))

    def full_clean(self) -> None:
        super().full_clean()
        self.conflict = edit_conflicts.changes_since_drawn(self)
        if self.conflict:
            self.add_error(None, edit_conflicts.REFUSAL)


class DeleteOperation(RowOperation[M]):
    slug = "delete"
    title = button = "Delete"
    destructive = True


class AgentPartOperation(Operation):
    """Adds something to an agent. A delegate may, for the agents granted to them."""

    needs = Standing.DELEGATE

    agent = forms.ModelChoiceField(Agent.objects.none())

    def prepare(self) -> None:
        agents = Agent.objects.visible_to(self.who).order_by("namespace", "name")
        self.fields["agent"] = forms.ModelChoiceField(agents, initial=self.request.GET.get("agent"))

    def clean_agent(self) -> Agent:
        agent: Agent = self.cleaned_data["agent"]
        if not rights.may_manage(self.request, agent):
            raise forms.ValidationError("You may not manage this agent.")
        return agent


class Tool(NamedTuple):
    """The button that leads to an operation."""

    title: str
    url: str
    style: str


def as_tools(kinds: Sequence[type[Operation]], url_of_slug: Callable[[str], str]) -> list[Tool]:
    """The main task first, and what destroys last."""
    mains = [kind for kind in kinds if kind.leads] or [kind for kind in kinds if kind.slug in ("add", "edit")]
    styles = {kind: "danger" * kind.destructive for kind in kinds} | dict.fromkeys(mains[:1], "primary")
    in_order = sorted(kinds, key=lambda kind: (styles[kind] != "primary", kind.destructive))
    return [Tool(kind.title, url_of_slug(kind.slug), styles[kind]) for kind in in_order]


def field_of(model: type[models.Model], name: str, **options: Any) -> forms.Field:
    """The form field for a model's field, with the validators that only a ModelForm would run."""
    column = model._meta.get_field(name)
    assert isinstance(column, models.Field)
    made = column.formfield(**{"label": capfirst(plain_label(column.verbose_name)), **options})
    assert made is not None
    made.validators += [check for check in column.validators if check not in made.validators]
    return made
