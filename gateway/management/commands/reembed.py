from typing import Any

from django.core.management.base import BaseCommand, CommandError

from core import domains
from core.models import Tenant
from core.principal import Principal
from search import embedding_jobs
from search.embeddings import EmbedderDown, get_embedder, patiently, prepare_embedder


class Command(BaseCommand):
    help = (
        "Embed whatever lacks a vector of today's model, as workers do by themselves, and try again what "
        "they gave up. It is safe to interrupt, and to run while serving."
    )

    @patiently()
    def handle(self, *args: Any, **options: Any) -> None:
        prepare_embedder()
        for tenant in Tenant.objects.all():
            who = Principal.system(tenant.pk)
            try:
                counts = embedding_jobs.embed_now(who)
                for domain in domains.installed():
                    counts |= domain.reembed(who)
            except EmbedderDown as error:
                raise CommandError(f"The embedder is down: {error}") from None
            done = ", ".join(f"{count} {kind}" for kind, count in counts.items())
            self.stdout.write(f"{tenant.name}: {done} for {get_embedder().model}.")
