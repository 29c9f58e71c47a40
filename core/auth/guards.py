"""Checks on the words that an agent stores."""

from core import domains
from core.errors import Invalid
from core.principal import Principal

# More than any stored text may hold, so that a huge one costs no more to check.
CHECKED_CHARACTERS = 2000


def check_own_words(agent: Principal, field: str, text: str) -> None:
    """Refuse a long passage of a material, which the person never agreed to keep."""
    if domains.readings().is_copied(agent, text[:CHECKED_CHARACTERS]):
        raise Invalid(
            field, "This copies a passage of a material. Say it in your own words.", code="copied_text"
        )
