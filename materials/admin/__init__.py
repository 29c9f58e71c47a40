"""Importing a module registers its admins, and the menu keeps this order."""

# isort: off
from materials.admin import library, review, derived  # noqa: F401
