import pytest

from materials.parsing import registry


@pytest.fixture
def without_extras(monkeypatch):
    """As if neither extra were installed, so that these tests mean the same where they are."""
    monkeypatch.setattr(registry, "EXTRAS", {"ocr": ("not_installed",), "speech": ("not_installed",)})
    registry.has_extra.cache_clear()
    registry.registered.cache_clear()
    yield
    registry.has_extra.cache_clear()
    registry.registered.cache_clear()
