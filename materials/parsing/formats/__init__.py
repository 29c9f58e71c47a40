"""The built-in parsers. Each module has a `read(source, draft)` and is imported on first use."""
