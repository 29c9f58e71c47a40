"""Finding texts by their words and their meaning, for every domain that searches."""
