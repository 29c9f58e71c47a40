"""What the audit trail records about memories."""

from core.models.records import Activity


class MemoryActivity(Activity):
    PROPOSED = "memory.created", "Memory proposed"
    CONFIRMED = "memory.confirmed", "Request about a memory confirmed"
    DECLINED = "memory.declined", "Request about a memory declined"
    EXPIRED = "memory.expired", "Request about a memory expired"
    STALE = "memory.stale", "Request about a memory went out of date"
    SUPERSEDED = "memory.superseded", "Request about a memory replaced"
    WITHDRAWN = "memory.withdrawn", "Request about a memory withdrawn"
    SAVED = "memory.saved", "Memory saved"
    CHANGED = "memory.changed", "Memory changed"
    FORGOTTEN = "memory.forgotten", "Memory forgotten"
    LAPSED = "memory.lapsed", "Memory reached its end date"


ROUTINE = frozenset({MemoryActivity.CONFIRMED})
