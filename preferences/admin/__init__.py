"""Importing a module registers its admins, and the menu keeps this order."""

# isort: off
from preferences.admin import keys, tenant_values, choices  # noqa: F401
