from dataclasses import dataclass

MIB = 1024 * 1024


@dataclass(frozen=True, slots=True)
class ParseLimits:
    """What one upload may cost. The archive limits count every level of nesting together."""

    max_characters: int = 10_000_000
    seconds: float = 120
    memory_bytes: int = 2048 * MIB
    archive_members: int = 1000
    archive_bytes: int = 200 * MIB
    archive_depth: int = 3
