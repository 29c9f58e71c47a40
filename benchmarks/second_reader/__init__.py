"""Reads files a second time, with Poppler and LibreOffice, and lists where the two readings differ."""
