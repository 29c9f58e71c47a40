"""Rows that Sayso keeps for itself, and an operator looks at only when something is wrong."""

from collections.abc import Iterator

from django.contrib import admin

from core.admin.base import TenantSafeAdmin
from core.admin.panels import Notice, url_of
from core.admin.site import site
from core.models import Event, ExposedChat, IdempotencyRecord, JournalEntry, QueuePlace, StoredFile
from core.principal import Principal


@admin.register(StoredFile, site=site)
class StoredFileAdmin(TenantSafeAdmin[StoredFile]):
    in_menu = False
    about = (
        "A file whose clean-up is pending can no longer be read. The worker retries until storage removes it."
    )
    list_display = ["created_at", "state"]
    list_filter = ["state"]
    indexed_filters = {"state__exact": [StoredFile.State.ARRIVING, StoredFile.State.DOOMED]}

    def notices(self, who: Principal) -> Iterator[Notice]:
        doomed = StoredFile.State.DOOMED
        count = self.visible_to(who).filter(state=doomed).count()
        yield Notice("Pending clean-ups", count, count > 0, url_of(StoredFile, state__exact=doomed))


@admin.register(Event, site=site)
class EventAdmin(TenantSafeAdmin[Event]):
    in_menu = False
    about = "The feed that the host reads."
    list_display = ["created_at", "type", "status", "subject_id"]
    search_fields = ["type", "subject_id__exact"]


@admin.register(ExposedChat, site=site)
class ExposedChatAdmin(TenantSafeAdmin[ExposedChat]):
    in_menu = False
    about = "Chats whose agent may have read an outsider's words. A new session of one is exposed at once."
    list_display = ["who_and_when"]


@admin.register(IdempotencyRecord, site=site)
class IdempotencyRecordAdmin(TenantSafeAdmin[IdempotencyRecord]):
    in_menu = False
    about = "Requests that a host may repeat without effect."
    list_display = ["created_at", "status"]


@admin.register(JournalEntry, site=site)
class JournalEntryAdmin(TenantSafeAdmin[JournalEntry]):
    in_menu = False
    about = "Erasures, forgetting and revocations that wait for file storage, where a restore will find them."
    list_display = ["created_at", "action"]


@admin.register(QueuePlace, site=site)
class QueuePlaceAdmin(TenantSafeAdmin[QueuePlace]):
    in_menu = False
    about = "Who is in line for the background workers. The row without a task is the tenant's own place."
    list_display = ["created_at", "queue", "task", "party_id", "waiting_since"]
