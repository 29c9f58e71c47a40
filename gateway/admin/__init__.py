"""What reaches into several domains. Importing a module registers its pages, and panels keep this order."""

# isort: off
from gateway.admin import people, refusals, inspector, declarations, hosting  # noqa: F401
from gateway.admin import deletions, personal_data, home, asking, menu, search  # noqa: F401
