"""The parts of the PDF parser: what a page draws, and what is attached to it."""
