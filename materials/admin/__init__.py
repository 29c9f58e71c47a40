"""Importing a module registers its admins, and the menu keeps this order."""

# isort: off
from materials.admin import library, collections, review, uploading, derived  # noqa: F401
