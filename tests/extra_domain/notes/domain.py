from uuid import UUID

from typing_extensions import TypedDict

from core.domains import Domain, Tab
from core.models.records import Activity
from core.records import audit
from core.records.personal_data import ExportFile, erase_rows
from core.schemas import Input
from core.tools import Tool
from tests.extra_domain.notes.models import Note


class NoteActivity(Activity):
    JOTTED = "note.jotted", "Note jotted"


class JotArguments(Input):
    text: str


class Jotted(TypedDict):
    id: UUID


def jot(who, arguments):
    note = Note.objects.create(tenant_id=who.tenant_id, owner_id=who.required_person_id, text=arguments.text)
    audit.record(who, NoteActivity.JOTTED, note)
    return {"id": note.pk}


def export(who, person_id):
    yield ExportFile(
        "notes.json", records=Note.objects.visible_to(who).filter(owner_id=person_id).values("text")
    )


DOMAIN = Domain(
    name="notes",
    tools=[
        Tool(
            name="note.jot",
            description="Jot a note.",
            arguments=JotArguments,
            result=Jotted,
            handler=jot,
            read_only=False,
        )
    ],
    pages="tests.extra_domain.notes.urls",
    tab=Tab("Notes", "notes"),
    activity=NoteActivity,
    export=export,
    erase=lambda who, person_id: erase_rows(who, person_id, notes=Note),
)
