"""One page of the list: which requests it shows, in what order and groups, and which are ticked."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, F

from core import domains
from core.models import Confirmation, ConfirmationQuerySet
from core.principal import Principal
from gateway.confirmations import of_each_kind
from gateway.pages import confirm_rows

Row = dict[str, Any]

ROWS_A_PAGE = 30
# Requests about one thing are looked for among this many of each kind, so that no page break parts them.
LOOKED_AT = 200
_LEAVE_UNTICKED = ("exposed", "obstacle", "own_form", "starts_unticked")


class Counts(NamedTuple):
    total: int
    postponed: int

    @property
    def fresh(self) -> int:
        return self.total - self.postponed


class Block(NamedTuple):
    """Like requests from one source, or else rivals: requests about one thing, of which only one can hold."""

    rows: list[Row]
    are_rivals: bool = False

    @property
    def is_postponed(self) -> bool:
        return all(row["confirmation"].postponed_at for row in self.rows)


def _waiting(who: Principal, scope: Mapping[str, UUID]) -> list[ConfirmationQuerySet[Any]]:
    return [rows.filter(**scope).awaiting_answer(who.now) for rows in of_each_kind(who)]


def count_waiting(who: Principal, **scope: UUID) -> Counts:
    counted = [rows.aggregate(total=Count("pk"), put=Count("postponed_at")) for rows in _waiting(who, scope)]
    return Counts(sum(one["total"] for one in counted), sum(one["put"] for one in counted))


def first_waiting(who: Principal, most: int, **scope: UUID) -> list[Confirmation]:
    """Up to `most` of each kind. What matters most comes first, and what was left for later last."""
    found: list[Confirmation] = []
    for kind, rows in zip(domains.confirmation_kinds(), _waiting(who, scope), strict=True):
        found += rows.order_by(F("postponed_at").asc(nulls_first=True), *kind.priorities(), "pk")[:most]
    return sorted(found, key=_place)


def _place(one: Confirmation) -> tuple[float, int]:
    return one.postponed_at.timestamp() if one.postponed_at else 0, domains.kind_of(one).question(one)


def page(who: Principal, marks: Mapping[str, str], **scope: UUID) -> list[Block]:
    """`marks` are choices that the person has made and not yet sent, by id."""
    rows = confirm_rows.describe(who, first_waiting(who, LOOKED_AT, **scope))
    blocks = _in_blocks(_first_page(rows))
    for block in blocks:
        for row in block.rows:
            one = row["confirmation"]
            is_plain = not (block.are_rivals or one.postponed_at or any(map(row.get, _LEAVE_UNTICKED)))
            mark = marks.get(str(one.pk), "confirm" if is_plain else "")
            row["can_tick"] = not (row.get("own_form") or row["is_blocked"])
            row["ticked"] = row["can_tick"] and mark == "confirm"
            row["crossed"] = mark in ("decline", "dismiss")
    return blocks


def _first_page(rows: Iterable[Row]) -> list[list[Row]]:
    """The rows that fit, each with its rivals."""
    by_subject: dict[object, list[Row]] = {}
    for row in rows:
        by_subject.setdefault(row.get("subject") or row["confirmation"].pk, []).append(row)
    fitting: list[list[Row]] = []
    room = ROWS_A_PAGE
    for rivals in by_subject.values():
        if room <= 0:
            break
        fitting.append(rivals[:ROWS_A_PAGE])
        room -= len(rivals)
    return fitting


def _in_blocks(subjects: Iterable[list[Row]]) -> list[Block]:
    blocks: dict[object, Block] = {}
    for rows in subjects:
        one = rows[0]["confirmation"]
        source = (one.origin, one.agent_name, bool(one.batch_id), one.exposed, tuple(one.read_material_ids))
        key = one.pk if len(rows) > 1 else (bool(one.postponed_at), rows[0]["question"], source)
        blocks.setdefault(key, Block([], are_rivals=len(rows) > 1)).rows.extend(rows)
    return sorted(blocks.values(), key=lambda block: block.is_postponed)
