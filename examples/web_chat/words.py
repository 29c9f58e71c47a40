"""The chat's own words, in the languages that Sayso's pages speak."""

import tomllib
from pathlib import Path

WORDS: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


def language_of(accept_language: str) -> str:
    """The first of the browser's languages that the chat has. Browsers list them best first."""
    wanted = (tag.partition(";")[0].partition("-")[0].strip().lower() for tag in accept_language.split(","))
    return next((language for language in wanted if language in WORDS), "en")
