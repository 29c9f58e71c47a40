import pytest
from django.core.management import CommandError, call_command
from django.db import connection


def reconnect():
    connection.close()
    connection.close_pool()


@pytest.mark.parametrize(
    ("name", "usual"), [("log_error_verbosity", "default"), ("log_min_error_statement", "error")]
)
def test_a_database_whose_log_would_quote_people_is_refused_unless_that_is_accepted(
    host, settings, sql, name, usual
):
    role = connection.settings_dict["USER"]
    sql(f"ALTER ROLE {role} SET {name} = '{usual}'")
    try:
        reconnect()
        with pytest.raises(CommandError, match=f"Set {name} = "):
            call_command("prepare", "--no-migrate")

        settings.SAYSO_ALLOW_TEXT_IN_DATABASE_LOG = True
        call_command("prepare", "--no-migrate")
    finally:
        sql(f"ALTER ROLE {role} RESET {name}")
        reconnect()
