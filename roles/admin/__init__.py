"""Importing a module registers its admins, and the menu keeps this order."""

# isort: off
from roles.admin import declared, configurations, prompts  # noqa: F401
