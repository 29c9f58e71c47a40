"""What the audit trail records about materials."""

from django.utils.translation import gettext_lazy as _

from core.models.records import Activity


class MaterialActivity(Activity):
    CANDIDATE_CREATED = "candidate.created", _("Asked to keep or offer a file")
    CANDIDATE_CONFIRMED = "candidate.confirmed", _("Request about a file confirmed")
    CANDIDATE_DECLINED = "candidate.declined", _("Request about a file declined")
    CANDIDATE_EXPIRED = "candidate.expired", _("Request about a file expired")
    CANDIDATE_SUPERSEDED = "candidate.superseded", _("Request about a file replaced")
    RECEIVED = "material.received", _("File uploaded")
    REPARSE_REQUESTED = "material.reparse_requested", _("File sent to be read again")
    PARSED = "material.parsed", _("Text extracted")
    READ = "material.read", _("File read")
    TEXT_VIEWED = "material.text_viewed", _("File’s text viewed")
    DOWNLOADED = "material.downloaded", _("File downloaded")
    KEPT = "material.kept", _("File kept")
    SHARED_WITH_YOU = "material.shared_with", _("A file was shared with you")
    ACCEPTED = "material.accepted", _("Shared file accepted for your assistants")
    REMOVED = "material.removed", _("Shared file removed from your assistants")
    OFFERED = "material.offered", _("File offered to your organisation")
    PUBLISHED = "material.published", _("File published")
    REJECTED = "material.rejected", _("File turned down")
    WITHDRAWN = "material.withdrawn", _("File withdrawn")
    DELETED = "material.deleted", _("File deleted")
    EXPIRED = "material.expired", _("File expired")
    # No person's page shows these six.
    MOVED = "material.moved", "Document moved"
    REPLACED = "material.replaced", "Document replaced by another version"
    COLLECTION_CREATED = "collection.created", "Collection created"
    COLLECTION_CHANGED = "collection.changed", "Collection changed"
    COLLECTION_REVIEW_SET = "collection.review_set", "Collection’s review policy set"
    COLLECTION_DELETED = "collection.deleted", "Collection deleted"
    ROUND_CITED = "round.cited", _("Quotations checked")


# Readings have rows of their own, one for each conversation.
ROUTINE = frozenset({MaterialActivity.READ, MaterialActivity.PARSED, MaterialActivity.ROUND_CITED})
