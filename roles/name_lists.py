"""A role's skills or tools: no filter (None), nothing ([]), or these names."""

from core.errors import Invalid

EVERYTHING = "all"
MAX_CHARACTERS = 20_000


def decode(stored: str) -> list[str] | None:
    if stored == EVERYTHING:
        return None
    return stored.split(",") if stored else []


def encode(field: str, given: str | list[str] | None) -> str:
    """The stored form of "all", "", "a,b", None or a list."""
    if given is None or (isinstance(given, str) and given.strip() == EVERYTHING):
        return EVERYTHING
    names = given.split(",") if isinstance(given, str) else given
    if any("," in name for name in names):
        raise Invalid(field, "A name cannot hold a comma.")
    stored = ",".join(dict.fromkeys(name.strip() for name in names if name.strip()))
    if stored == EVERYTHING:
        raise Invalid(
            field, 'A lone name "all" would read back as no filter. For no filter, give "all" or null.'
        )
    if len(stored) > MAX_CHARACTERS:
        raise Invalid(field, f"Use at most {MAX_CHARACTERS:,} characters in all.")
    return stored
