"""The role's tools over the Model Context Protocol."""
