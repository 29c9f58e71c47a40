from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.executor import MigrationExecutor

from core.models import Tenant, row_security
from core.models.tenants import CHANGEABLE_CLAIMS
from core.services.storage import check_storage
from materials.actions import extracting
from materials.parsing import sandbox
from search import reranking
from search.embeddings import prepare_embedder

MIGRATION_LOCK = int.from_bytes(b"sayso")
# By default PostgreSQL logs a failed statement with its values, and the rows that an error is about.
# Only a superuser may change these, so Sayso cannot set them for its own connections.
DISCREET_LOG = {"log_error_verbosity": "terse", "log_min_error_statement": "panic"}


class Command(BaseCommand):
    help = "Get ready to serve: migrate, check the database role and storage, and fetch the embedding model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-migrate", action="store_true", help="refuse an outdated schema instead")

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.SAYSO_ALLOW_TEXT_IN_DATABASE_LOG:
            # First, so that a refused upgrade has changed nothing.
            self._check_database_log(DEFAULT_DB_ALIAS)
            if not options["no_migrate"]:
                self._check_database_log(row_security.OWNER_DB_ALIAS)
        if not options["no_migrate"]:
            self._migrate()
        executor = MigrationExecutor(connections["default"])
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError("The database schema is out of date. Run `sayso manage migrate`.")
        try:
            row_security.refuse_bypassing_role()
            self._check_storage()
            prepare_embedder()
            reranking.prepare()
        except ImproperlyConfigured as error:
            raise CommandError(str(error)) from None
        call_command("rebase_events")
        if extracting.reads_only_plain_text():
            self.stderr.write(f"{extracting.UNCONFINED.message} {sandbox.confinement()}")
        for tenant in Tenant.objects.filter(oidc_user_claim__in=CHANGEABLE_CLAIMS).exclude(oidc_issuer=""):
            self.stderr.write(
                f"Single sign-on is refused in the tenant {tenant.name}, because people can change its user "
                f"claim, {tenant.oidc_user_claim}. Choose another in the admin."
            )
        if options["verbosity"] and not Tenant.objects.exists():
            self.stdout.write(
                "There is no tenant yet. Run `sayso bootstrap --tenant NAME --operator USER` to get a key."
            )

    def _check_database_log(self, alias: str) -> None:
        with connections[alias].cursor() as cursor:
            cursor.execute("SELECT name, setting FROM pg_settings WHERE name = ANY(%s)", [list(DISCREET_LOG)])
            wrong = sorted(DISCREET_LOG.items() - set(cursor.fetchall()))
        if wrong:
            wanted = " and ".join(f"{name} = {value}" for name, value in wrong)
            raise CommandError(
                f"PostgreSQL would write people's text to its log, where no erasure reaches. Set {wanted}, "
                "for the server or for Sayso's database. If you cannot, accept that with "
                "SAYSO_ALLOW_TEXT_IN_DATABASE_LOG=1."
            )

    def _check_storage(self) -> None:
        try:
            check_storage()
        except OSError as error:  # an outage must not stop rounds from being served
            self.stderr.write(f"File storage could not be checked: {error}")

    def _migrate(self) -> None:
        owner = connections[row_security.OWNER_DB_ALIAS]
        try:
            # Several machines may start at once. Closing the connection releases the lock.
            with owner.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            with owner.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
        finally:
            owner.close()
