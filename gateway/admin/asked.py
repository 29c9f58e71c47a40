"""What the host asked of a round."""

from django.utils.html import format_html_join

from core.admin.panels import Table, link_with_id
from gateway.rounds.shapes import Asked

TITLE = "What the application asked for"
_SETS = {
    "session": "session (this conversation's files)",
    "profile": "profile (what the person keeps, or has accepted)",
    "knowledge": "knowledge (what the tenant has published)",
}


def what_was_asked(asked: Asked, *, is_folded: bool = False) -> Table:
    query = f"{asked['query']:,} characters" if asked["query"] else "none"
    rows = [
        ("Sets of files", ", ".join(_SETS[name] for name in asked["include"]) or "none"),
        (
            "Files by id",
            format_html_join(", ", "{}", ([link_with_id(pk)] for pk in asked["materials"])) or "none",
        ),
        ("Collections by name", ", ".join(asked["collections"]) or "none"),
        ("Query", f"{query}; only relevant passages" if asked["relevant_only"] else query),
        ("An intention", "yes" if asked["intention"] else "no"),
    ]
    return Table(TITLE, ["Part", "Asked"], rows, is_folded=is_folded)
