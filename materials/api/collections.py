from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.urls import path
from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator
from typing_extensions import TypedDict

from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.database.tenancy import in_tenant
from core.errors import Invalid
from core.records.receipts import Receipt
from core.schemas import Input, Moment
from core.services import files
from materials import models, queries, uploads
from materials.actions import collections, documents
from materials.actions.receiving import Arrival
from materials.presenting import Document, present_document


class CollectionBody(Input):
    """What is left out keeps its value."""

    title: str = Field("", max_length=200)
    groups: list[Annotated[str, Field(max_length=150)]] | Literal["everyone"] | None = Field(
        None,
        description="The groups that may read it, or `everyone` in the tenant. "
        "Null leaves an open collection open, and is refused for a restricted one.",
    )

    @field_validator("groups", mode="wrap")
    @classmethod
    def _refuse_plainly(cls, value: object, validate: ValidatorFunctionWrapHandler) -> object:
        """Pydantic would report each side of the union, under a name of its own."""
        try:
            return validate(value)
        except ValidationError:
            raise ValueError('Give a list of groups\' names, or "everyone".') from None


class Collection(TypedDict):
    """`counts` and `publications` count each document's newest version, by `status` and `publication`."""

    id: UUID
    name: str
    title: str
    groups: list[str] | None
    review: models.ReviewPolicy
    own_words: bool
    created_at: datetime
    documents: int
    counts: dict[str, int]
    publications: dict[str, int]


class DocumentQuery(Input):
    name: str = Field("", max_length=255, description="The file's name. By default, the end of its id.")
    source_uri: str = Field("", max_length=2000, description="Where the file came from. It is never fetched.")
    source_time: Moment | None = None
    charset: str = Field("", max_length=40, description="The encoding of a text file, or else it is guessed.")
    moved_from: str = Field(
        "",
        max_length=documents.MAX_EXTERNAL_ID,
        description="The id that this document has had until now. It keeps its versions and their review.",
    )


def present(collection: models.Collection) -> Collection:
    counts, publications = queries.document_counts(collection)
    groups = None if collection.for_everyone else [group.title for group in queries.groups_of(collection)]
    return {
        "id": collection.pk,
        "name": collection.name,
        "title": collection.title,
        "groups": groups,
        "review": models.ReviewPolicy(collection.review),
        "own_words": collection.own_words,
        "created_at": collection.created_at,
        "documents": sum(counts.values()),
        "counts": counts,
        "publications": publications,
    }


class CollectionsEndpoint(Endpoint):
    @operation("list_collections", query=paging.PageQuery, answers={200: paging.Page[Collection]})
    def get(self, query: paging.PageQuery) -> Answer:
        """Collections, newest first."""
        return paging.page(self, query, present, models.Collection.objects.visible_to(self.who))


class CollectionEndpoint(Endpoint):
    @operation("get_collection", answers={200: Collection})
    def get(self, name: str) -> Answer:
        """A collection, with counts of its documents."""
        return Answer(present(queries.get_collection(self.who, name)))

    @operation("put_collection", body=CollectionBody, answers={200: Collection})
    def put(self, name: str, body: CollectionBody) -> Answer:
        """Make or change a collection. Only a tenant admin changes its `review`."""
        collection = collections.ensure_collection(self.who, name)
        if "title" in body.model_fields_set:
            collections.retitle(self.who, collection, body.title)
        if body.groups is not None:
            collections.set_readers(self.who, collection, body.groups)
        elif "groups" in body.model_fields_set and not collection.for_everyone:
            # Some clients mean "unchanged" by null, and others "no restriction".
            raise Invalid(
                "groups", 'This collection is restricted. Send "everyone" to open it, or no `groups`.'
            )
        return Answer(present(queries.get_collection(self.who, name)))

    @operation("delete_collection", answers={200: Receipt}, own_transactions=True)
    def delete(self, name: str) -> Answer:
        """Delete a collection with all its documents."""
        return Answer(self.transact(lambda: collections.delete_collection(self.who, name)).receipt())


class DocumentsEndpoint(Endpoint):
    @operation("list_documents", query=paging.PageQuery, answers={200: paging.Page[Document]})
    def get(self, name: str, query: paging.PageQuery) -> Answer:
        """The newest version of each document, newest first."""
        return paging.page(self, query, present_document, queries.newest_versions(self.who, name))


class DocumentEndpoint(Endpoint):
    @operation("get_document", answers={200: Document})
    def get(self, name: str, external_id: str) -> Answer:
        """A document's newest version."""
        newest = queries.newest_versions(self.who, name)
        return Answer(present_document(newest.get_or_404(external_id=external_id)))

    @operation(
        "put_document",
        query=DocumentQuery,
        takes_bytes=True,
        answers={200: Document, 202: Document},
        own_transactions=True,
    )
    def put(self, name: str, external_id: str, query: DocumentQuery) -> Any:
        """Send a file's bytes: 202 for a new version, and 200 if they are there under this name already.

        The version in use stays so until the new one is parsed and cleared.
        """
        documents.check_external_id(external_id)
        documents.check_external_id(query.moved_from, "moved_from")
        with in_tenant(self.who.tenant_id):
            ids = [external_id, query.moved_from]
            known = queries.newest_versions(self.who, name).filter(external_id__in=ids)
            file_name = query.name or known.values_list("name", flat=True).first()
        file_name = file_name or external_id.rstrip("/").rpartition("/")[2][-255:]
        upload = uploads.take_body(self.request._request, file_name, query.charset)
        self.who = self.who.later()
        with files.arriving(self.who.tenant_id, upload.content) as stored:
            arrival = Arrival(upload, stored, query.source_uri, query.source_time)

            def put_document() -> Answer:
                if query.moved_from:
                    documents.move_document(self.who, name, query.moved_from, external_id)
                version_id, is_new = documents.put_document(self.who, name, external_id, arrival)
                version = queries.newest_versions(self.who, name).get(pk=version_id)
                return Answer(present_document(version), 202 if is_new else 200)

            return self.transact(put_document)

    @operation("delete_document", answers={200: Receipt}, own_transactions=True)
    def delete(self, name: str, external_id: str) -> Answer:
        """Delete a document with all its versions."""
        return Answer(self.transact(lambda: documents.delete_document(self.who, name, external_id)).receipt())


urlpatterns = [
    path("collections", CollectionsEndpoint.as_view()),
    path("collections/<name>", CollectionEndpoint.as_view()),
    path("collections/<name>/documents", DocumentsEndpoint.as_view()),
    path("collections/<name>/documents/<path:external_id>", DocumentEndpoint.as_view()),
]
