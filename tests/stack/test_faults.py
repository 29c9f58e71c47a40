import pytest

from benchmarks.faults import checks
from benchmarks.faults.run import fault_run


@pytest.mark.heavy
def test_a_short_fault_run_loses_and_leaks_nothing(tmp_path):
    with fault_run(tmp_path, kills=1, seed=1, users=12) as run:
        violations = [violation for check in checks.CHECKS for violation in check(run.stack, run.ledger)]
    assert violations == []
    assert len(run.ledger.writes) > 100
