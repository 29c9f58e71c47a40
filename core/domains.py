"""What a domain tells the rest of Sayso about itself.

An installed app with a module `domain` declares one `Domain` there, as `DOMAIN`. The gateway loops over
these, in the order of INSTALLED_APPS. Two things are left out on purpose, so that they can be read in one
place: what a round delivers (`gateway.rounds`), and which code commits (`gateway.pages.confirm`).
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from importlib import import_module
from typing import Any, ClassVar, Generic, Literal, NamedTuple, NotRequired, Protocol, TypeVar
from uuid import UUID

from django.apps import apps
from django.db.models import Exists, IntegerChoices, Q, QuerySet
from django.urls import URLPattern
from django.utils.module_loading import module_has_submodule
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from typing_extensions import TypedDict

from core.database.batches import Statement
from core.models import Agent, AuditEntry, Confirmation, ConfirmationQuerySet, OwnedRow, TenantRow
from core.models.grants import UserGrant
from core.models.records import Activity
from core.principal import Principal
from core.records.activity_rows import Feed, Subject, Wording
from core.records.personal_data import ExportFile
from core.records.receipts import Deleted
from core.tools import Tool

C = TypeVar("C", bound=Confirmation)
KindName = Literal["proposal", "candidate", "memory", "intention", "history"]
Counts = Mapping[str, int]


@dataclass(frozen=True, kw_only=True)
class Chore:
    """Housekeeping that the sweep runs for the tenants that need it, and for no others."""

    # Given the present: the rows that call for it, in any tenant. A partial index should find them.
    due: Callable[[datetime], QuerySet[Any]]
    # Deals with one tenant's, in transactions of its own.
    run: Callable[[Principal], object]


@dataclass(frozen=True, eq=False)
class Embedded:
    """A table whose rows `search.embedding_jobs` keeps supplied with vectors of the present model.

    It has the fields `embedding` and `embedding_model`, and an index on `(embedding_model, tenant)`.
    """

    name: str
    model: type[OwnedRow]
    text: str = "text"  # the name of the field that is embedded
    # Of the rows without a vector, those that should get one.
    needs_vector: Q = field(default_factory=Q)


@dataclass(frozen=True)
class Tab:
    """One section of /me/. It is the current one on every page whose path starts with its own."""

    title: StrOrPromise
    url_name: str


@dataclass(frozen=True)
class DeletedMaterials:
    material_ids: list[UUID]
    owner_ids: set[UUID]
    expired: bool


@dataclass(frozen=True)
class Origin:
    """Where some of one person's notes came from. A note fits if any of these does."""

    person_id: UUID
    # Written after the agent had read one of these materials, which these rounds were given.
    material_ids: Collection[UUID] = ()
    round_ids: Collection[UUID] = ()
    # Written in one of these sessions.
    session_ids: Collection[UUID] = ()
    # Naming one of these memories.
    memory_ids: Collection[UUID] = ()
    # Among the person's own messages that are most like this text.
    like: str = ""


class Note(NamedTuple):
    """Stored words about a person, as a page lists them before something is deleted."""

    id: UUID
    kind: StrOrPromise
    text: str
    confirmed: bool = False


class Notes(Protocol):
    """One table of notes. `core.actions.notes` asks all of them."""

    def find(self, who: Principal, origin: Origin) -> Iterable[Note]: ...

    def withhold(self, who: Principal, note_ids: Collection[UUID]) -> None:
        """Keep these unconfirmed notes from every agent."""

    def delete(self, who: Principal, note_ids: Collection[UUID]) -> Counts: ...


class Particulars(TypedDict):
    """The part of a confirmation's API answer that depends on its kind."""

    title: str
    key: str | None
    action: str | None
    material: UUID | None
    old_value: Any
    new_value: Any


class Pending(TypedDict):
    """What this session's agent has proposed, and the person has not decided. It is not in force."""

    id: UUID
    kind: KindName
    confirm_url: str
    expires_at: datetime
    action: str
    # A preference's title, or a material's name.
    title: NotRequired[str]
    # For a preference. `label` is for a value among labelled choices.
    key: NotRequired[str]
    value: NotRequired[Any]
    label: NotRequired[str]
    # By language tag: `title` and `label`, as far as the key translates them.
    translations: NotRequired[dict[str, dict[str, str]]]
    # For a material.
    material: NotRequired[UUID]
    # For an intention, its words. For a memory: its words, and the memory that it replaces or forgets.
    text: NotRequired[str]
    memory: NotRequired[UUID | None]
    # The words that would go: that memory's, or those of the first of `messages`.
    old_text: NotRequired[str]
    # For history: the messages to forget.
    messages: NotRequired[list[UUID]]


class Question(IntegerChoices):
    """What a request asks, in the order of the list and of `confirm-card.js`.

    First comes what the assistant may be getting wrong for as long as the person does not answer.
    """

    FORGET = 1, _("Forget")
    CHANGE = 2, _("Change a memory")
    DELETE_MESSAGES = 3, _("Chat history")
    PREFERENCE = 4, _("Change a preference")
    KEEP_HISTORY = 5, _("Chat history")
    REMEMBER = 6, _("Remember")
    KEEP_FILE = 7, _("Keep this file?")
    OFFER_FILE = 8, _("Offer this file to your organisation?")
    FOLLOW_UP = 9, _("Ask you about this later?")


class ConfirmationKind(Generic[C]):
    """One kind of thing that a person decides on the confirm form."""

    model: type[C]
    # Its own page and its row among many, which extend gateway/confirm.html and gateway/confirm_row.html.
    template: ClassVar[str]
    row_template: ClassVar[str]
    # If there are any, only a role with one of these tools is told what waits.
    tools: ClassVar[Sequence[str]] = ()
    # Whether one that waits can go out of date. Its row then has an `obstacle`.
    can_be_dismissed: ClassVar[bool] = False
    # Those that every session of their agent shows, and so never counts as waiting elsewhere.
    in_every_session: ClassVar[Q | None] = None

    def visible_to(self, who: Principal) -> ConfirmationQuerySet[C]:
        rows: ConfirmationQuerySet[C] = self.model.objects.visible_to(who)  # type: ignore[attr-defined]
        return rows.select_related("owner")

    def particulars(self, confirmation: C) -> Particulars:
        raise NotImplementedError

    def question(self, confirmation: C) -> Question:
        raise NotImplementedError

    def priorities(self) -> list[Any]:
        """For `order_by`: which of this kind a long list shows first. Among equals the oldest does."""
        return []

    def was_corrected(self, confirmation: C) -> bool:
        """Whether what the person confirmed has other words than were proposed."""
        return False

    def row_contexts(self, who: Principal, confirmations: Sequence[C]) -> list[dict[str, Any]]:
        """For each, what its page and its row need. Those with one `subject` are shown together."""
        raise NotImplementedError

    def needs_own_form(self, who: Principal, confirmation: C) -> bool:
        return False

    def follow_decline(self, who: Principal, confirmation: C) -> None:
        """Change whatever else a decline means."""

    def follow_undo(self, who: Principal, confirmation: C) -> None:
        """Put back what `follow_decline` changed."""

    def pending(self, agent: Principal) -> Statement[list[Pending]]:
        """The read of what waits in the agent's session."""
        raise NotImplementedError


class Readings(Protocol):
    """What agents were given to read. `materials` answers these for the domains that store agents' words."""

    def is_copied(self, agent: Principal, text: str) -> bool:
        """Whether a long run of `text` was delivered in the agent's session."""

    def names_of(self, who: Principal, material_ids: Collection[UUID]) -> Mapping[UUID, str]:
        """Of those that this person may know."""

    def read_in_session(self, agent: Principal) -> list[UUID]:
        """The materials of which the agent's session has been given any text, latest first."""


def _nothing(*_arguments: object) -> Any:
    return {}


@dataclass(frozen=True, kw_only=True)
class Domain:
    # What it offers: tools to agents, routes under /api/v1/, and pages under /me/NAME/.
    name: str
    tools: Sequence[Tool[Any, Any]] = ()
    routes: Sequence[URLPattern] = ()
    pages: str = ""  # the name of a URL module
    tab: Tab | None = None
    confirmation_kinds: Sequence[ConfirmationKind[Any]] = ()
    readings: Readings | None = None
    # The features of an agent that a personal key has only if its owner ticks these words.
    opt_ins: Mapping[str, StrOrPromise] = field(default_factory=dict)

    # Its audited actions, and the activity page's sentences for them; one that has none goes by its label.
    activity: Iterable[Activity] = ()
    activity_wording: Mapping[Any, Wording] = field(default_factory=dict)
    # These come with every reply, so that page shows them only on request.
    routine_activity: Collection[Activity] = ()
    # For those of a page's entries that it knows: each with what it is about.
    describe_activity: Callable[[Principal, Sequence[AuditEntry]], Iterable[tuple[AuditEntry, Subject]]] = (
        _nothing
    )
    # What belongs on that page, and is too frequent to be written to the trail.
    activity_feeds: Callable[[Principal], Iterable[Feed]] = _nothing
    # For each count that its deletions report, a text with one `%d`.
    receipt_wording: Mapping[str, StrOrPromise] = field(default_factory=dict)

    # One person's data, by their id. `grants` are the tables in which they may have been granted something.
    export: Callable[[Principal, UUID], Iterable[ExportFile]] = _nothing
    erase: Callable[[Principal, UUID], Counts] = _nothing
    grants: Sequence[type[UserGrant]] = ()

    # What a restore must not undo: for each action that it notes with `core.records.journal`, how to do it
    # again, given the ids. That runs in the tenant's transaction, and passes over ids that name no row.
    replays: Mapping[Activity, Callable[[Principal, Collection[UUID]], object]] = field(default_factory=dict)

    # What it stores of a conversation, which a person is offered when they delete a file or a memory.
    notes: Sequence[Notes] = ()
    # Removes what it keeps of deleted materials, in the deleting transaction.
    follow_deletion: Callable[[Principal, DeletedMaterials], Counts] = _nothing
    # Removes the copies that it keeps of these people's data, after some of that was forgotten.
    discard_copies: Callable[[Principal, Collection[UUID]], Deleted] | None = None
    # What the admin counts before it deletes an agent or a tenant.
    goes_with_agent: Callable[[Principal, Agent], Counts] = _nothing
    goes_with_tenant: Mapping[str, type[TenantRow]] = field(default_factory=dict)

    chores: Sequence[Chore] = ()
    # Retention deletes the `outdated` rows: those of any tenant, were its history to start at the given time.
    # It keeps the rounds and sessions for which one of the conditions holds.
    outdated: Callable[[datetime], Iterable[QuerySet[Any]]] = _nothing
    keeps_rounds: Sequence[Exists] = ()
    keeps_sessions: Sequence[Exists] = ()
    embedded: Sequence[Embedded] = ()
    # The command `reembed`, for a domain that embeds by jobs of its own. Says how many rows of each kind.
    reembed: Callable[[Principal], Counts] = _nothing


@cache
def installed() -> list[Domain]:
    declaring = [app for app in apps.get_app_configs() if module_has_submodule(app.module, "domain")]
    return [import_module(f"{app.name}.domain").DOMAIN for app in declaring]


def confirmation_kinds() -> list[ConfirmationKind[Any]]:
    return [kind for domain in installed() for kind in domain.confirmation_kinds]


def opt_ins() -> dict[str, StrOrPromise]:
    return {feature: words for domain in installed() for feature, words in domain.opt_ins.items()}


def features_in_session(declared: Iterable[str], ticked: Collection[str] | None) -> frozenset[str]:
    """Of an agent's features, those that a session has. `ticked` are its personal key's, if it has one."""
    return frozenset(declared) - (set() if ticked is None else set(opt_ins()) - set(ticked))


def kind_of(confirmation: Confirmation) -> ConfirmationKind[Any]:
    return next(kind for kind in confirmation_kinds() if isinstance(confirmation, kind.model))


def readings() -> Readings:
    (provided,) = (domain.readings for domain in installed() if domain.readings)
    return provided
