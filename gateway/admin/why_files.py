"""Why a file was in or out of a round. It is worked out when someone asks, so rounds store nothing for it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.template.defaultfilters import filesizeformat
from django.utils.functional import cached_property
from django.utils.html import format_html

from core.admin.ids import typed_id
from core.admin.panels import AskingTable, Table, as_of_today, counted, link, link_to_id, show_moment
from core.models import AuditEntry, Round, Session
from core.principal import Actor, Principal
from gateway.admin import file_history
from gateway.admin.file_history import GOING, File
from gateway.rounds.records import record_of
from materials import queries
from materials.activity import MaterialActivity
from materials.models import (
    Acceptance,
    Authorisation,
    Collection,
    Lifetime,
    Material,
    ParseStatus,
    Publication,
)
from materials.reading import spans

LATEST = 25
_UNREAD = {"parse_pending": "it was still being parsed", "parse_failed": "it could not be read"}


@dataclass
class Occasion:
    """A round, or a request for one that was refused."""

    who: Principal
    at: datetime
    person_id: UUID
    session_id: str
    record: Mapping[str, Any]
    authorised: Mapping[UUID, Authorisation] = field(default_factory=dict)

    @property
    def person(self) -> Principal:
        return Principal(Actor.PERSON, self.who.tenant_id, self.who.now, self.person_id)

    @cached_property
    def shared(self) -> set[UUID]:
        return set(queries.shared_with(self.person).values_list("pk", flat=True))

    @cached_property
    def readable_collections(self) -> set[str]:
        return set(map(str, Collection.objects.visible_to(self.person).values_list("pk", flat=True)))

    def explain(self, file: File) -> tuple[str, str]:
        authorisation = self.authorised.get(file.id)
        if authorisation and (given := spans.size(spans.merge(authorisation.delivered))):
            whole = file.row and file.row.extraction and file.row.extraction.characters
            if whole and given < whole:
                return "Partly in", f"{given:,} of its {whole:,} characters were delivered."
            return "In", f"{given:,} characters were delivered."
        if authorisation:
            return "Out", self._gave_nothing(file)
        reason = self._obstacle(file) or self._left_out(file)
        return "Out", as_of_today(reason, fact) if (fact := self._sharing_today(file)) else reason

    def _sharing_today(self, file: File) -> str | None:
        """Of a colleague's file. No round records with whom it was shared, or who was in which group."""
        if file.row is None or file.owner_id in (None, self.person_id):
            return None
        if file.publication_at(self.at) is Publication.PUBLISHED:
            return None
        return f"it is {'' if file.id in self.shared else 'not '}shared with this person."

    def _obstacle(self, file: File) -> str | None:
        """What would have kept it out, whatever the host had asked for."""
        if not (file.row or file.entries):
            return "This tenant has no such file."
        if file.arrived_at and file.arrived_at > self.at:
            return "It was uploaded later."
        if (gone := file.first(*GOING)) and gone.created_at <= self.at:
            return format_html("It had {}, on {}.", GOING[gone.action], show_moment(gone.created_at))
        publication = file.publication_at(self.at)
        is_published = publication is Publication.PUBLISHED
        if file.owner_id is None:
            return None if is_published else _unpublished(file, publication)
        if file.ends_at and file.ends_at <= self.at:
            return format_html("It had expired, on {}.", show_moment(file.ends_at))
        if file.owner_id != self.person_id:
            if is_published or self._was_accepted(file):
                return None
            return "It is someone else's, was not published, and this person had not accepted it."
        return None if file.was_kept(self.at) else self._out_of_reach(file)

    def _was_accepted(self, file: File) -> bool:
        standing = Acceptance.objects.filter(material=file.id, owner=self.person_id, created_at__lte=self.at)
        return file.was_accepted(self.person_id, self.at) or standing.exists()

    def _out_of_reach(self, file: File) -> str | None:
        """Of the person's own file, which they had not kept."""
        session_id = file.as_received("session")
        if file.as_received("lifetime") == Lifetime.ROUND:
            used = Authorisation.objects.filter(material_id=file.id, created_at__lt=self.at)
            if earlier := used.exclude(extraction_id=None).values_list("round_id", flat=True).first():
                return format_html(
                    "It was uploaded for one round, and {} had it.", link_to_id(earlier, "another")
                )
        if session_id == self.session_id:
            return None
        if session_id is None:
            return "The person had not kept it, and it was not uploaded in this session."
        session = Session.objects.visible_to(self.who).filter(pk=session_id).first()
        ended_at = session and (session.ended_at or session.idles_at)
        if ended_at and ended_at <= self.at:
            return format_html("It had expired with its session, on {}.", show_moment(ended_at))
        return format_html(
            "It was uploaded in {}, and the person had not kept it.",
            link_to_id(session_id, "another session"),
        )

    def _left_out(self, file: File) -> str:
        asked = self.record["asked"]
        if file.owner_id is None:
            collection_id = file.as_received("collection") or ""
            return self.why_not_searched(collection_id) or self._gave_nothing(file)
        is_theirs = file.owner_id == self.person_id
        sets = {
            "session": is_theirs and not file.was_kept(self.at),
            "profile": file.was_kept(self.at) if is_theirs else self._was_accepted(file),
            "knowledge": file.publication_at(self.at) is Publication.PUBLISHED,
        }
        holding = [name for name, holds in sets.items() if holds]
        if not {*holding} & {*asked["include"]}:
            return f"It was not asked for: the request had neither its id nor the set {' or '.join(holding)}."
        newer = Material.objects.filter(owner=file.owner_id, replaces_id=file.id, created_at__lte=self.at)
        if newer_id := newer.values_list("pk", flat=True).first():
            return format_html("{} took its place.", link_to_id(newer_id, "A newer version"))
        return self._gave_nothing(file)

    def why_not_searched(self, collection_id: str) -> str | None:
        asked = self.record["asked"]
        if collection_id in self.record.get("scope", {}).get("collections", ()):
            return None
        may_read = collection_id in self.readable_collections
        # Asking for `knowledge` gives every collection that the person may read, so this is how it was then.
        if "knowledge" in asked["include"]:
            reason = "The collection was outside the person's groups."
            return as_of_today(reason, "they may read it.") if may_read else reason
        reason = "It was not asked for: the request had neither the collection nor the set knowledge."
        return reason if may_read else as_of_today(reason, "it is outside the person's groups.")

    def _gave_nothing(self, file: File) -> str:
        codes = {one["code"] for one in self.record.get("checks", ()) if one["material"] == str(file.id)}
        extraction = file.row and file.row.extraction
        if file.row and (extraction is None or (extraction.version == 1 and extraction.created_at > self.at)):
            codes.add("parse_pending")
        elif extraction and not extraction.characters:
            codes.add("parse_failed")
        asked = self.record["asked"]
        cause = next((cause for code, cause in _UNREAD.items() if code in codes), None)
        if cause is None and asked["relevant_only"] and asked["query"]:
            cause = "none of its passages was relevant enough to the query, or fitted in the budget"
        if cause is None and asked["query"]:
            cause = "other passages matched the query better, and filled the budget"
        return f"It was asked for, but {cause or 'the budget ran out before it'}."


def _unpublished(document: File, publication: Publication) -> str:
    if document.row and document.row.status == ParseStatus.FAILED:
        return "It could not be read, and so was not published."
    state = Publication.IN_REVIEW if publication is Publication.NONE else publication
    return f"It was not published, but {state.label}."


def of_round(who: Principal, round_: Round, wanted: str) -> Iterator[Table]:
    authorised = {one.material_id: one for one in round_.authorisations.order_by("position")}
    occasion = Occasion(
        who, round_.created_at, round_.owner_id, str(round_.session_id), record_of(round_), authorised
    )
    if wanted:
        ids = _with_versions_then(occasion, _find(who, wanted))
        when_empty = "No file has this id, or a name like this that you may see. A deleted one has no name."
    else:
        ids, when_empty = [*authorised, *_likeliest(occasion)], "This person had no files."
    passages = record_of(round_)["fragments"]
    files = counted(len({one["material"] for one in passages}), "file")
    yield AskingTable(
        "Files",
        _COLUMNS,
        _rows(occasion, list(dict.fromkeys(ids))),
        when_empty,
        note="" if wanted else f"Those that the round could read, and the person's latest {LATEST} besides.",
        gist=f"{counted(len(passages), 'passage')} from {files}." if passages else "Nothing was delivered.",
        parameter="file",
        question="Ask about another file",
        hint="Its id, or a document’s name",
        typed=wanted,
    )
    collections = Collection.objects.visible_to(who).filter(created_at__lte=occasion.at).order_by("name")
    rows = [
        (link(one), "Out", why)
        if (why := occasion.why_not_searched(str(one.pk)))
        else (link(one), "In", "It was asked for, and the person could read it.")
        for one in collections
    ]
    if rows:
        gist = f"{sum(row[1] == 'In' for row in rows):,} of {len(rows):,} searched."
        yield Table("Collections", ["Collection", "In or out", "Why"], rows, gist=gist)


def refused(who: Principal, entry: AuditEntry) -> Table:
    details = entry.details
    occasion = Occasion(who, entry.created_at, UUID(details["person"]), entry.target_id, details)
    return Table(
        "The files that it could not use", _COLUMNS, _rows(occasion, list(map(UUID, details["unusable"])))
    )


_COLUMNS = ["File", "Uploaded", "Size", "In or out", "Why"]


def _rows(occasion: Occasion, ids: list[UUID]) -> list[tuple[object, ...]]:
    return [
        (file.label, file.arrived_at, _size(file), *occasion.explain(file))
        for file in file_history.fetch(occasion.who, ids).values()
    ]


def _size(file: File) -> str | None:
    """With the time of its upload, this is how a person can point out a file whose name is private."""
    size = file.as_received("size")
    return size and filesizeformat(int(size))


def _likeliest(occasion: Occasion) -> list[UUID]:
    """What a person would have expected: their latest, gone ones too, and those shared with them."""
    uploads = AuditEntry.objects.visible_to(occasion.who).filter(
        person_id=occasion.person_id, action=MaterialActivity.RECEIVED
    )
    own = Material.objects.filter(tenant_id=occasion.who.tenant_id, owner=occasion.person_id)
    found = {
        *map(
            UUID,
            uploads.filter(created_at__lte=occasion.at)
            .order_by("-pk")
            .values_list("target_id", flat=True)[:LATEST],
        ),
        *own.filter(created_at__lte=occasion.at).order_by("-pk").values_list("pk", flat=True)[:LATEST],
        *own.filter(created_at__gt=occasion.at).order_by("pk").values_list("pk", flat=True)[:3],
        *occasion.shared,
    }
    return sorted(found, reverse=True)[:LATEST]


def _with_versions_then(occasion: Occasion, ids: list[UUID]) -> list[UUID]:
    """A name finds a document's present version, but the round may have had one that has been replaced."""
    earlier: list[UUID] = []
    followed = ids
    for _ in range(LATEST):
        followed = [
            UUID(replaced)
            for file in file_history.fetch(occasion.who, followed).values()
            if file.owner_id is None and not file.was_published_by(occasion.at)
            if (replaced := file.as_received("replaces_id"))
        ]
        if not followed:
            break
        earlier += followed
    return [*ids, *earlier]


def _find(who: Principal, wanted: str) -> list[UUID]:
    if ids := typed_id(wanted):
        if ids.first == ids.last:
            return [ids.first]
        present = Material.objects.filter(tenant_id=who.tenant_id, pk__range=ids).values_list("pk", flat=True)
        trail = AuditEntry.objects.visible_to(who).filter(target_kind="material", action__in=GOING)
        gone = trail.filter(target_id__startswith=ids.beginning).values_list("target_id", flat=True)
        return [*present[:LATEST], *map(UUID, gone[:LATEST])]
    named = Material.objects.readable_by(who).filter(
        Q(name__icontains=wanted) | Q(external_id__icontains=wanted)
    )
    return list(named.order_by("-pk").values_list("pk", flat=True)[:LATEST])
