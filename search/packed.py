"""An index of many texts, small enough to be read whole by each search, which then looks closer at the best.

It has two values. The `postings` are those of `keywords`, of which a search reads only its terms' buckets.
The `sketches` are the arrays of `Sketches`, end to end behind three counts. Of each vector they keep one
bit a dimension: its sign once the mean of all is taken away, for the sake of models whose vectors all point
one way. Two numbers a passage scale the estimate, as in RaBitQ (Gao and Long, 2024).
"""

import struct
from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from search import keywords
from search.embeddings.base import Vectors

BUCKET_BITS = 12
_COUNTS = struct.Struct("<3Q")
_POSTING_BYTES = 8


class Part(NamedTuple):
    """One text: its keyword index, and a vector for each passage."""

    id: UUID
    keyword_index: bytes
    vectors: NDArray[Any]


class Directory(NamedTuple):
    """The small part of `Sketches` that a search still needs once it has its estimates."""

    ids: NDArray[np.void]
    firsts: NDArray[np.uint32]
    buckets: NDArray[np.uint32]
    lengths: NDArray[np.uint16]

    def byte_ranges(self, hashes: NDArray[Any]) -> list[tuple[int, int]]:
        """The start and size of the postings that hold these terms, in order."""
        wanted = np.unique(hashes >> (32 - BUCKET_BITS))
        starts, ends = (self.buckets[at].astype(np.int64) * _POSTING_BYTES for at in (wanted, wanted + 1))
        return list(zip(starts.tolist(), (ends - starts).tolist(), strict=True))

    def passages_of(self, ids: Sequence[UUID]) -> NDArray[np.bool_]:
        named = np.isin(self.ids, np.frombuffer(b"".join(one.bytes for one in ids), "V16"))
        return np.repeat(named, np.diff(self.firsts))


class Sketches(NamedTuple):
    # A row for each 64 dimensions, and a column for each passage.
    signs: NDArray[np.uint64]
    ids: NDArray[np.void]
    mean: Vectors
    # The number of each text's first passage, and of each bucket's first posting. Both end with the total.
    firsts: NDArray[np.uint32]
    buckets: NDArray[np.uint32]
    scales: NDArray[np.float16]
    along_mean: NDArray[np.float16]
    lengths: NDArray[np.uint16]

    def estimate_cosines(self, vector: Vectors) -> Vectors:
        """The query keeps two bits a dimension: its sign, and whether it is among the larger third."""
        centred = vector - self.mean
        sizes = np.abs(centred)
        is_large = sizes >= np.quantile(sizes, 2 / 3)
        small, large = (
            float(sizes[~is_large].sum() / max(1, (~is_large).sum())),
            float(sizes[is_large].mean()),
        )
        differing, differing_large = np.zeros((2, self.lengths.size), np.uint16)
        for signs, own, mask in zip(self.signs, _bits(centred > 0), _bits(is_large), strict=True):
            different = signs ^ own
            differing += np.bitwise_count(different)
            different &= mask
            differing_large += np.bitwise_count(different)
        lost = np.float32(2 * small) * differing + np.float32(2 * (large - small)) * differing_large
        estimates: Vectors = (sizes.sum() - lost) * self.scales + self.along_mean + vector @ self.mean
        return estimates

    def directory(self) -> Directory:
        """A copy, which lets the stored bytes go."""
        return Directory(self.ids.copy(), self.firsts.copy(), self.buckets.copy(), self.lengths.copy())


def pack(parts: Sequence[Part]) -> tuple[bytes, bytes]:
    """Gives the sketches and the postings."""
    index = keywords.merge([keywords.open_index(part.keyword_index) for part in parts])
    centred = np.concatenate([part.vectors for part in parts], dtype=np.float32)
    mean = centred.mean(axis=0)
    centred -= mean
    bucket_starts = np.arange(1 << BUCKET_BITS, dtype=np.uint64) << (64 - BUCKET_BITS)
    arrays: Sequence[Any] = (
        _bits(centred > 0).T,
        np.frombuffer(b"".join(part.id.bytes for part in parts), "V16"),
        mean,
        np.cumsum([0, *(len(part.vectors) for part in parts)]),
        np.append(index.postings.searchsorted(bucket_starts), index.postings.size),
        np.einsum("ij,ij->i", centred, centred) / np.maximum(np.abs(centred).sum(axis=1), 1e-9),
        centred @ mean,
        index.lengths,
    )
    counts = (len(parts), *centred.shape)
    body = [array.astype(kind).tobytes() for array, (kind, _) in zip(arrays, _layout(*counts), strict=True)]
    return b"".join([_COUNTS.pack(*counts), *body]), index.postings.tobytes()


def sketch(vectors: NDArray[Any]) -> bytes:
    """Sketches alone, for texts whose keywords are kept elsewhere."""
    return pack([Part(UUID(int=0), keywords.build_index([""] * len(vectors)), vectors)])[0]


def open_sketches(stored: bytes) -> Sketches:
    arrays, offset = [], _COUNTS.size
    for kind, shape in _layout(*_COUNTS.unpack_from(stored)):
        arrays.append(np.ndarray(shape, kind, stored, offset))
        offset += arrays[-1].nbytes
    return Sketches(*arrays)


def _layout(texts: int, passages: int, width: int) -> list[tuple[str, tuple[int, ...]]]:
    return [
        ("<u8", (-(-width // 64), passages)),
        ("V16", (texts,)),
        ("<f4", (width,)),
        ("<u4", (texts + 1,)),
        ("<u4", ((1 << BUCKET_BITS) + 1,)),
        ("<f2", (passages,)),
        ("<f2", (passages,)),
        ("<u2", (passages,)),
    ]


def _bits(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    words = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 8), np.uint8)
    packed = np.packbits(flags, axis=-1)
    words[..., : packed.shape[-1]] = packed
    return words.view("<u8")
