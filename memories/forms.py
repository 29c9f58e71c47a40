from datetime import date, datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import MaxValueValidator
from django.utils.translation import gettext_lazy as _

from core import days
from core.pages.fields import AgentField
from core.principal import Principal
from memories import queries
from memories.models import Audience, Memory


def _day_input() -> forms.DateInput:
    return forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class MemoryForm(forms.Form):
    text = forms.CharField(
        label=_("What to remember"),
        help_text=_("One fact, such as “I am vegetarian.”"),
        widget=forms.Textarea({"rows": 3, "dir": "auto", "maxlength": settings.SAYSO_MAX_MEMORY_CHARACTERS}),
    )
    audience = forms.ChoiceField(
        label=_("Who may use it"),
        choices=[(Audience.AGENT, _("Only this assistant")), (Audience.TENANT, _("All your assistants"))],
        widget=forms.RadioSelect,
    )
    pinned = forms.BooleanField(label=_("Pin it, so that it comes first in every reply"), required=False)
    valid_until = forms.DateField(
        label=_("Last day"),
        help_text=_("Optional. After this day it is forgotten."),
        required=False,
        widget=_day_input(),
        # As in the API: a later day overflows when it is shown in a time zone east of UTC.
        validators=[MaxValueValidator(date(9000, 12, 31))],
    )

    def __init__(self, data: Any, who: Principal, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.who = who

    def clean_valid_until(self) -> datetime | None:
        day: date | None = self.cleaned_data["valid_until"]
        return days.end_of(day, self.who.time_zone) if day else None


class AddForm(MemoryForm):
    def __init__(self, data: Any, who: Principal) -> None:
        super().__init__(data, who, {"audience": Audience.AGENT})
        self.agents = queries.agents_with_memories(who)
        self.fields["agent"] = AgentField(self.agents)
        self.order_fields(["text", "agent"])


class EditForm(MemoryForm):
    # An old tab must not undo what was changed meanwhile.
    revision = forms.IntegerField(widget=forms.HiddenInput, required=False)

    as_of = forms.DateField(
        label=_("True as of"),
        help_text=_("Optional. If you leave it empty, new words get today’s date."),
        required=False,
        widget=_day_input(),
    )
    all_projects = forms.BooleanField(label=_("Use it in every project"), required=False)

    def __init__(self, data: Any, who: Principal, memory: Memory) -> None:
        initial = {name: getattr(memory, name) for name in ("text", "audience", "pinned", "revision")}
        last_day = memory.valid_until and days.day_of(memory.valid_until, who.time_zone)
        super().__init__(data, who, initial | {"valid_until": last_day})
        self.memory = memory
        self.order_fields(["text", "as_of", "audience", "all_projects"])
        if not memory.project:
            del self.fields["all_projects"]

    def clean_as_of(self) -> date | None:
        day: date | None = self.cleaned_data["as_of"]
        MaxValueValidator(days.today(self.who) + timedelta(days=1))(day or date.min)
        return day

    def clean_revision(self) -> None:
        if self.cleaned_data["revision"] not in (None, self.memory.revision):
            self.data = {**dict(self.data.items()), "revision": self.memory.revision}
            self.add_error(
                None, _("This memory changed after you opened the page. Check it, and send it again.")
            )

    @property
    def changes(self) -> dict[str, Any]:
        changes = {name: self.cleaned_data[name] for name in self.changed_data if name != "revision"}
        if changes.pop("all_projects", False):
            changes["project"] = ""
        return changes


class ForgetAllForm(forms.Form):
    shown_at = forms.DateTimeField()
