from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlencode
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from pydantic import Field
from typing_extensions import TypedDict

from core.api.views import Answer, Endpoint
from core.schemas import Input, UserId

T = TypeVar("T")
PageSize = Annotated[int, Field(ge=1, le=500)]


class Page(TypedDict, Generic[T]):
    results: list[T]
    next: str | None


class PageQuery(Input):
    cursor: UUID | None = Field(None, description="Follow `next` instead of setting this.")
    limit: PageSize = 100


class UserPageQuery(PageQuery):
    user: UserId | None = None


def link(view: Endpoint, **changes: object) -> str:
    return f"{settings.SAYSO_PUBLIC_URL}{view.request.path}?{urlencode(view.request.GET.dict() | changes)}"


def page(
    view: Endpoint, query: PageQuery, present: Callable[[Any], object], *sources: QuerySet[Any]
) -> Answer:
    """One page of the sources together, newest first. Ids sort by time, so the cursor is the last id."""
    after = {"pk__lt": query.cursor} if query.cursor else {}
    rows = [row for source in sources for row in source.filter(**after).order_by("-pk")[: query.limit + 1]]
    rows.sort(key=lambda row: row.pk, reverse=True)
    shown = rows[: query.limit]
    more = link(view, cursor=shown[-1].pk) if len(rows) > len(shown) else None
    return Answer({"results": [present(row) for row in shown], "next": more})


def of_user(rows: QuerySet[Any], user: str | None) -> QuerySet[Any]:
    return rows if user is None else rows.filter(owner__external_id=user)
