"""Reads memories that were kept elsewhere. `layouts` finds a file's records, and `fields` what each says."""
