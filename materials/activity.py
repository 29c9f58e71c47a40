"""What the audit trail records about materials."""

from core.models.records import Activity


class MaterialActivity(Activity):
    CANDIDATE_CREATED = "candidate.created", "Asked to keep or offer a file"
    CANDIDATE_CONFIRMED = "candidate.confirmed", "Request about a file confirmed"
    CANDIDATE_DECLINED = "candidate.declined", "Request about a file declined"
    CANDIDATE_EXPIRED = "candidate.expired", "Request about a file expired"
    CANDIDATE_SUPERSEDED = "candidate.superseded", "Request about a file replaced"
    RECEIVED = "material.received", "File uploaded"
    REPARSE_REQUESTED = "material.reparse_requested", "File sent to be read again"
    PARSED = "material.parsed", "Text extracted"
    READ = "material.read", "File read"
    TEXT_VIEWED = "material.text_viewed", "File’s text viewed"
    DOWNLOADED = "material.downloaded", "File downloaded"
    KEPT = "material.kept", "File kept"
    SHARED_WITH_YOU = "material.shared_with", "A file was shared with you"
    ACCEPTED = "material.accepted", "Shared file accepted for your assistants"
    REMOVED = "material.removed", "Shared file removed from your assistants"
    OFFERED = "material.offered", "File offered to your organisation"
    PUBLISHED = "material.published", "File published"
    REJECTED = "material.rejected", "File turned down"
    WITHDRAWN = "material.withdrawn", "File withdrawn"
    DELETED = "material.deleted", "File deleted"
    EXPIRED = "material.expired", "File expired"
    MOVED = "material.moved", "Document moved"
    REPLACED = "material.replaced", "Document replaced by another version"
    COLLECTION_CREATED = "collection.created", "Collection created"
    COLLECTION_CHANGED = "collection.changed", "Collection changed"
    COLLECTION_REVIEW_SET = "collection.review_set", "Collection’s review policy set"
    COLLECTION_DELETED = "collection.deleted", "Collection deleted"
    ROUND_CITED = "round.cited", "Quotations checked"


# Readings have rows of their own, one for each conversation.
ROUTINE = frozenset(
    {
        MaterialActivity.CANDIDATE_CONFIRMED,
        MaterialActivity.READ,
        MaterialActivity.PARSED,
        MaterialActivity.ROUND_CITED,
    }
)
