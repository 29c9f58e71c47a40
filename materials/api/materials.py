from typing import Annotated, Any, Literal
from uuid import UUID

from django.http import FileResponse
from django.urls import path
from pydantic import Field, WithJsonSchema
from typing_extensions import TypedDict

from core.actions import confirmations
from core.api import bodies, paging
from core.api.views import Answer, Endpoint, operation
from core.database.tenancy import in_tenant
from core.errors import Invalid, Unsupported
from core.models import Session
from core.records import audit
from core.records.receipts import Receipt
from core.schemas import Id, Input, Moment, NoArguments, parse
from core.services import files
from materials import models, queries, tools, uploads
from materials.actions import deletion, extracting, keeping, receiving
from materials.activity import MaterialActivity
from materials.parsing import registry
from materials.presenting import Gap, Material, present


class UploadFields(Input):
    lifetime: Literal["round", "session"] = "session"
    source_time: Moment | None = None
    source_uri: str = Field("", max_length=2000, description="Where the file came from. It is never fetched.")
    replaces: Id | None = None
    charset: str = Field(
        "", max_length=40, description="The encoding of a text file. Without it, that is guessed."
    )


class UploadForm(UploadFields):
    file: Annotated[bytes, WithJsonSchema({"type": "string", "format": "binary", "minLength": 1})]


class Section(TypedDict):
    start: int
    end: int
    page: int | None
    label: str


class MaterialText(TypedDict):
    text: str
    status: models.ParseStatus
    extraction_version: int
    gaps: list[Gap]
    sections: list[Section]


class Parser(TypedDict):
    name: str
    version: str
    media_types: list[str]


class MaterialAnswers(Endpoint):
    def accepted(self, material_id: UUID) -> Answer:
        return Answer(self.replay({"id": material_id}), 202, {"id": material_id})

    def replay(self, reference: dict[str, Any]) -> object:
        return present(queries.get_material(self.who, reference["id"]))


class UploadEndpoint(MaterialAnswers):
    @operation("upload_material", form=UploadForm, answers={202: Material}, own_transactions=True)
    def post(self, session_id: UUID) -> Any:
        """Upload a file for a session. A worker parses it; until then its status is pending."""
        request = self.request._request
        with in_tenant(self.who.tenant_id):
            Session.objects.visible_to(self.who).get_or_404(pk=session_id)
        if request.content_type != "multipart/form-data":
            raise Unsupported("Send the file as multipart/form-data.")
        upload, given = uploads.take_upload(request), bodies.single_values(request.POST)
        if given.get("lifetime") == models.Lifetime.PERSISTENT:
            raise Invalid(
                "lifetime", "Only the person can keep a material. Upload it, then propose a candidate."
            )
        fields = parse(UploadFields, given, from_text=True)
        self.content, self.who = [given, upload.name, upload.sha256], self.who.later()
        with files.arriving(self.who.tenant_id, upload.content) as stored:
            arrival = receiving.Arrival(
                upload, stored, fields.source_uri, fields.source_time, fields.replaces
            )
            lifetime = models.Lifetime(fields.lifetime)
            return self.transact(
                lambda: self.accepted(
                    receiving.receive_in_session(self.who, session_id, arrival, lifetime).pk
                )
            )


class MaterialsEndpoint(Endpoint):
    @operation("list_materials", query=paging.UserPageQuery, answers={200: paging.Page[Material]})
    def get(self, query: paging.UserPageQuery) -> Answer:
        """Materials, newest first."""
        materials = models.Material.objects.readable_by(self.who).with_details()
        return paging.page(self, query, present, paging.of_user(materials, query.user))


class MaterialEndpoint(Endpoint):
    @operation("get_material", answers={200: Material})
    def get(self, material_id: UUID) -> Answer:
        """A material, with its status and gaps."""
        return Answer(present(queries.get_material(self.who, material_id)))

    @operation("delete_material", answers={200: Receipt}, own_transactions=True)
    def delete(self, material_id: UUID) -> Answer:
        """Delete a material, and everything that came from it."""
        return Answer(self.transact(lambda: deletion.delete_material(self.who, material_id)).receipt())


class TextEndpoint(Endpoint):
    @operation("get_material_text", answers={200: MaterialText})
    def get(self, material_id: UUID) -> Answer:
        """The extracted text. 409 while the material is pending, or if it failed."""
        material = queries.get_material(self.who, material_id)
        extraction = queries.readable_extraction(material)
        audit.record(self.who, MaterialActivity.TEXT_VIEWED, material)
        return Answer(
            MaterialText(
                text=queries.text_of(extraction),
                status=models.ParseStatus(material.status),
                extraction_version=extraction.version,
                gaps=extraction.gaps,
                sections=extraction.sections,
            )
        )


class OriginalEndpoint(Endpoint):
    @operation("get_material_original", answers={200: bytes})
    def get(self, material_id: UUID) -> FileResponse:
        """The uploaded bytes, as an attachment."""
        material = queries.get_material(self.who, material_id)
        audit.record(self.who, MaterialActivity.DOWNLOADED, material)
        return uploads.as_attachment(material)


class ReparseEndpoint(MaterialAnswers):
    @operation("reparse_material", body=NoArguments, answers={202: Material})
    def post(self, material_id: UUID, body: NoArguments) -> Answer:
        """Parse the original again, as a new extraction. A published text that changes returns to review."""
        extracting.request_reparse(self.who, material_id)
        return self.accepted(material_id)


class CandidatesEndpoint(Endpoint):
    @operation("create_candidate", body=tools.CandidateBody, answers={201: confirmations.Request})
    def post(self, material_id: UUID, body: tools.CandidateBody) -> Answer:
        """Propose keeping or sharing a material, which its owner decides at `confirm_url`."""
        candidate = keeping.propose(self.who, material_id, models.Target(body.target), body.reason)
        return Answer(confirmations.present(self.who, candidate), 201, {"id": candidate.pk})

    def replay(self, reference: dict[str, Any]) -> object:
        return tools.recall_candidate(self.who, reference)


class ParsersEndpoint(Endpoint):
    @operation("list_parsers", answers={200: paging.Page[Parser]}, own_transactions=True)
    def get(self) -> Answer:
        """The parsers installed here, and the types that each takes."""
        parsers = [
            Parser(name=one.name, version=one.version, media_types=sorted(one.media_types))
            for one in registry.registered()
        ]
        return Answer({"results": parsers, "next": None})


urlpatterns = [
    path("sessions/<uuid:session_id>/materials", UploadEndpoint.as_view()),
    path("materials", MaterialsEndpoint.as_view()),
    path("materials/<uuid:material_id>", MaterialEndpoint.as_view()),
    path("materials/<uuid:material_id>/text", TextEndpoint.as_view()),
    path("materials/<uuid:material_id>/original", OriginalEndpoint.as_view()),
    path("materials/<uuid:material_id>/reparse", ReparseEndpoint.as_view()),
    path("materials/<uuid:material_id>/candidates", CandidatesEndpoint.as_view()),
    path("parsers", ParsersEndpoint.as_view()),
]
