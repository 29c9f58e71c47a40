import pytest

from config.installation import Installation


@pytest.fixture
def installation(tmp_path, monkeypatch):
    for name in ("DATABASE_URL", "DATABASE_OWNER_URL", "BROKER_URL", "SAYSO_SECRET_KEY", "SAYSO_PUBLIC_URL"):
        monkeypatch.delenv(name, raising=False)
    return Installation(tmp_path / "data")
