from collections.abc import Iterator, Sequence

from django.contrib import admin
from django.template.defaultfilters import pluralize

from core.admin import windows
from core.admin.base import TenantSafeAdmin
from core.admin.operations import Done
from core.admin.panels import Notice, Panel, Table, Warnings, url_of
from core.admin.people import OnSomeoneElse
from core.admin.site import site
from core.models import Person
from core.principal import Principal, Standing
from gateway.actions import erasure
from gateway.admin.deletions import ConfirmedByName
from gateway.admin.people import holdings
from gateway.models import UNFINISHED, Erasure, Export, JobStatus
from materials.models import Material


@admin.register(Export, site=site)
class ExportAdmin(TenantSafeAdmin[Export]):
    about = "People and hosts ask for exports. The admin cannot download one."
    when_empty = "Nobody has asked for an export lately."
    list_display = ["who_and_when", "status", "progress", "expires_at"]
    list_filter = ["status"]
    search_fields = ["owner__external_id"]

    def notices(self, who: Principal) -> Iterator[Notice]:
        count = windows.newest(self.visible_to(who))[0].filter(status=JobStatus.FAILED).count()
        yield Notice("Failed exports", count, count > 0, url_of(Export, status__exact=JobStatus.FAILED))


@admin.register(Erasure, site=site)
class ErasureAdmin(TenantSafeAdmin[Erasure]):
    about = "A finished erasure no longer says whose it was."
    when_empty = "Nobody has been erased. A tenant admin erases someone on their page."
    list_display = ["created_at", "status", "progress", "finished_at"]
    list_filter = ["status"]
    indexed_filters = {"status__exact": [*UNFINISHED, JobStatus.FAILED]}
    details = ["erased"]

    def erased(self, erasure: Erasure) -> str:
        counts = (f"{kind.replace('_', ' ')}: {count:,}" for kind, count in erasure.counts.items() if count)
        return ", ".join(counts) or "-"

    def notices(self, who: Principal) -> Iterator[Notice]:
        count = self.visible_to(who).exclude(status=JobStatus.DONE).count()
        yield Notice("Unfinished erasures", count, count > 0, url_of(Erasure))


@site.operation(Person)
class ErasePerson(ConfirmedByName, OnSomeoneElse):
    slug = "erase"
    title = button = "Erase"
    explanation = (
        "Everything that this tenant holds about them goes for good, and they are signed out at once."
    )
    destructive = True

    def prepare(self) -> None:
        self.ask_for(self.row.external_id)

    def panels(self) -> Sequence[Panel]:
        counts = [(title, f"{count:,}") for title, count in holdings(self.request, self.row) if count]
        published = Material.objects.published(self.who).filter(owner=self.row).count()
        warnings = []
        if self.row.standing != Standing.MEMBER:
            warnings.append(f"They help to run this tenant, with {self.row.standing} access.")
        if published:
            warnings.append(
                f"Everyone's rounds will lose {published:,} published material{pluralize(published)}."
            )
        return [
            Warnings(warnings),
            Table("What goes with them", ["Kind", "Count"], counts, "Only their user id."),
        ]

    def perform(self) -> Done:
        return Done("The erasure has begun.", erasure.request_erasure(self.who, self.row))
