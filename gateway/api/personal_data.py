from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.conf import settings
from django.http import FileResponse
from django.urls import path
from typing_extensions import TypedDict

from core.actions import people
from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.errors import NotFound
from core.models import Person
from core.schemas import Input, UserId
from gateway import models
from gateway.actions import erasure, exports


class UserBody(Input):
    user: UserId


class User(TypedDict):
    """`user` is your id for the person, and `id` is Sayso's."""

    id: UUID
    user: str
    created_at: datetime


class _Job(TypedDict):
    id: UUID
    status: models.JobStatus
    progress: int
    receipt: dict[str, int] | None


class Erasure(_Job):
    """Once the status is done, `receipt` counts what was covered. Until then, `pending` says what is left."""

    pending: list[Literal["records", "stored_files"]]


class Export(_Job):
    """Once the status is done, `receipt` counts what was covered."""

    download_url: str | None
    expires_at: datetime | None


def _present_job(job: models.Export | models.Erasure) -> _Job:
    status = models.JobStatus(job.status)
    return {
        "id": job.pk,
        "status": status,
        "progress": job.progress,
        "receipt": job.counts if status is models.JobStatus.DONE else None,
    }


def _present_erasure(job: models.Erasure) -> Erasure:
    presented: Erasure = {**_present_job(job), "pending": []}
    if job.progress < models.ROWS_ERASED:
        presented["pending"].append("records")
    if job.status != models.JobStatus.DONE:
        presented["pending"].append("stored_files")
    return presented


def _present_export(export: models.Export) -> Export:
    url = f"{settings.SAYSO_PUBLIC_URL}/api/v1/exports/{export.pk}/download" if export.archive_id else None
    return {**_present_job(export), "download_url": url, "expires_at": export.expires_at}


def _present_user(person: Person) -> User:
    return {"id": person.pk, "user": person.external_id, "created_at": person.created_at}


class UsersEndpoint(Endpoint):
    @operation("list_users", query=paging.PageQuery, answers={200: paging.Page[User]})
    def get(self, query: paging.PageQuery) -> Answer:
        """The tenant's people, newest first, without those who are being erased."""
        return paging.page(
            self, query, _present_user, Person.objects.visible_to(self.who).filter(erasing=False)
        )


class ExportsEndpoint(Endpoint):
    @operation("create_export", body=UserBody, answers={202: Export})
    def post(self, body: UserBody) -> Answer:
        """Start exporting everything about a user."""
        person = people.find_person(self.who, body.user)
        if person is None or person.erasing:
            raise NotFound("Nothing is stored about this user.")
        export = exports.request_export(self.who, person)
        return Answer(_present_export(export), 202, {"id": export.pk})

    def replay(self, reference: dict[str, Any]) -> object:
        return _present_export(models.Export.objects.visible_to(self.who).get_or_404(pk=reference["id"]))


class ExportEndpoint(Endpoint):
    @operation("get_export", answers={200: Export})
    def get(self, export_id: UUID) -> Answer:
        """An export's progress. It goes after a day, or with any deletion of what it holds."""
        return Answer(_present_export(models.Export.objects.visible_to(self.who).get_or_404(pk=export_id)))


class DownloadEndpoint(Endpoint):
    @operation("download_export", answers={200: bytes})
    def get(self, export_id: UUID) -> FileResponse:
        """The export, as a ZIP."""
        return exports.download(self.who, export_id)


class ErasuresEndpoint(Endpoint):
    @operation("create_erasure", body=UserBody, answers={202: Erasure})
    def post(self, body: UserBody) -> Answer:
        """Start erasing a user. Their sessions and logins end at once."""
        job = erasure.request_erasure(self.who, people.find_person(self.who, body.user))
        return Answer(_present_erasure(job), 202, {"id": job.pk})

    def replay(self, reference: dict[str, Any]) -> object:
        return _present_erasure(models.Erasure.objects.visible_to(self.who).get_or_404(pk=reference["id"]))


class ErasureEndpoint(Endpoint):
    @operation("get_erasure", answers={200: Erasure})
    def get(self, erasure_id: UUID) -> Answer:
        """An erasure's progress."""
        return Answer(_present_erasure(models.Erasure.objects.visible_to(self.who).get_or_404(pk=erasure_id)))


urlpatterns = [
    path("users", UsersEndpoint.as_view()),
    path("exports", ExportsEndpoint.as_view()),
    path("exports/<uuid:export_id>", ExportEndpoint.as_view()),
    path("exports/<uuid:export_id>/download", DownloadEndpoint.as_view()),
    path("erasures", ErasuresEndpoint.as_view()),
    path("erasures/<uuid:erasure_id>", ErasureEndpoint.as_view()),
]
