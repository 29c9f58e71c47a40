"""What the Office and OpenDocument parsers share."""
