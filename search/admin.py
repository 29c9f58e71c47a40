from django.contrib import admin

from core.admin.base import TenantSafeAdmin
from core.admin.site import site
from search.models import EmbeddingJob


@admin.register(EmbeddingJob, site=site)
class EmbeddingJobAdmin(TenantSafeAdmin[EmbeddingJob]):
    in_menu = False
    about = (
        "The people some of whose texts a worker has yet to embed. "
        "A row without an owner stands for all that another model embedded."
    )
    list_display = ["who_and_when", "attempts"]
