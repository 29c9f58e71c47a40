from django.db import models

from core.models.base import Leased, TenantQuerySet, TenantRow


class EmbeddingJob(TenantRow, Leased):
    """While this row exists, some texts wait for their vectors; see `search.embedding_jobs`.

    With an owner, they are that person's new ones. Without, they are those that another model embedded.
    """

    owner = models.OneToOneField("core.Person", models.CASCADE, null=True, related_name="+")

    objects = TenantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant"], condition=models.Q(owner=None), name="one_reembedding")
        ]
