"""What reaches into several domains. Importing a module registers its pages."""

from gateway.admin import endings, inspector, personal_data  # noqa: F401
