"""Turns a file into text with named gaps, or into a failure. Nothing here imports Django."""
