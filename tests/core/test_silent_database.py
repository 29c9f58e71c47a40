import pytest
from django.db import OperationalError, connection

from core.database import deadlines
from core.database.statements import run


def test_a_request_that_gave_up_on_the_database_does_not_wait_for_it_again(db, monkeypatch):
    monkeypatch.setattr(deadlines, "SILENCE_SECONDS", 0.1)
    monkeypatch.setattr(deadlines, "LONGEST_STATEMENT_SECONDS", 0)
    connection.ensure_connection()

    with deadlines.for_a_request():
        for statement in ("SELECT pg_sleep(2)", "SELECT 1"):
            with pytest.raises(OperationalError, match="does not answer") as refused:
                run(statement)
            assert deadlines.is_outage(refused.value)
            connection.close()

    assert run("SELECT 1") == [(1,)]
