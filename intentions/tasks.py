from contextlib import suppress
from datetime import timedelta

from celery import shared_task
from django.db.models import F, Q, Value
from django.utils import timezone

from core.database import across_tenants
from core.models import Tenant
from core.principal import Principal
from intentions.actions import fading
from intentions.models import Intention


@shared_task(name="intentions.decay")
def decay() -> None:
    """Run the decay pass for the tenants with an intention that can fade, lose its vector, or be deleted."""
    now = timezone.now()
    kept_since = Value(now) - F("tenant__intention_retention_days") * timedelta(days=1)
    changing = Q(resolved_at=None) | ~Q(embedding_model="") | Q(resolved_at__lt=kept_since)
    for tenant_id in across_tenants.tenants_of(Intention.objects.filter(changing)):
        with suppress(Tenant.DoesNotExist):  # deleted meanwhile
            fading.run(Principal.system(tenant_id))
    Tenant.objects.update(last_decayed_at=now)
