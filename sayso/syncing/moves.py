"""Telling which new files of a folder are documents that have moved."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath


def find_moves(gone: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """By the id of each new file that has moved, the id that it had. Both arguments give digests by id.

    Files with the same bytes pair up first. Then a file that was also edited is known by its name, whatever
    its suffix, where only one of each side has it. Either way, the longest shared end of two paths wins.
    """
    gone, new, moves = dict(gone), dict(new), {}
    deepest = max((external_id.count("/") + 1 for external_id in gone), default=0)
    for by_bytes, shallowest in ((True, 0), (False, 1)):
        for depth in range(deepest, shallowest - 1, -1):
            for earlier_id, external_id in list(_pairs(gone, new, depth, by_bytes=by_bytes)):
                moves[external_id] = earlier_id
                del gone[earlier_id], new[external_id]
    return moves


def _pairs(
    gone: Mapping[str, str], new: Mapping[str, str], depth: int, *, by_bytes: bool
) -> Iterator[tuple[str, str]]:
    alike: dict[tuple[str, ...], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, digests in enumerate((gone, new)):
        for external_id, digest in digests.items():
            path = PurePosixPath(external_id)
            end = (path.stem, *reversed(path.parent.parts))[:depth]
            alike[(digest, *end) if by_bytes else end][side].append(external_id)
    for earlier_ids, external_ids in alike.values():
        if by_bytes or len(earlier_ids) == len(external_ids) == 1:
            yield from zip(earlier_ids, external_ids, strict=False)
