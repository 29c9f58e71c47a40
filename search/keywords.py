"""BM25 over exactly the passages or memories that a round may read.

Each extraction has its own index, so that a score never depends on anyone else's text. An index is a
run of little-endian 64-bit words, which is searched where it lies, with nothing to parse:

    header     b"SKW", the version byte, and the number of passages (32 bits)
    lengths    the number of terms in each passage
    postings   sorted; each is a term's hash (32 bits), a passage (24) and the term's count there (8)
"""

import struct
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from search.terms import content_terms, query_terms, terms

VERSION = 1
MAX_PASSAGES = 1 << 24
MAX_QUERY_CHARACTERS = 2000
SATURATION = 1.2  # BM25's k1
LENGTH_WEIGHT = 0.75  # BM25's b

_MAGIC = b"SKW"
_HEADER = struct.Struct("<3sBI")
_WORD = np.dtype("<u8")
_HASH = np.dtype("<u4")

Words = NDArray[np.uint64]


class UnreadableIndex(ValueError):
    """The index is damaged, or of another version: a change of format needs a migration that rebuilds it."""


class Index(NamedTuple):
    """`postings` may be only a part, as long as it holds all those of the terms that are asked for."""

    lengths: NDArray[Any]
    postings: Words

    def stored(self) -> bytes:
        header = _HEADER.pack(_MAGIC, VERSION, self.lengths.size)
        return b"".join([header, self.lengths.astype(_WORD).data, self.postings.data])


class Wanted(NamedTuple):
    """A query's terms, sorted, and what each counts for."""

    hashes: NDArray[np.uint32]
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, query: "str | Wanted", context: str = "", context_weight: float = 0) -> "Wanted":
        if not isinstance(query, str):
            return query
        weights = dict.fromkeys(_hashes(content_terms(context)), context_weight)
        weights |= dict.fromkeys(_hashes(query_terms(query[:MAX_QUERY_CHARACTERS])), 1)
        hashes = sorted(weights)
        return cls(np.array(hashes, _HASH), np.array([weights[one] for one in hashes], np.float32))


def build_index(passages: Sequence[str]) -> bytes:
    if len(passages) > MAX_PASSAGES:
        raise ValueError(f"An index holds at most {MAX_PASSAGES:,} passages.")
    lengths, postings = [], [np.empty(0, _WORD)]
    for number, passage in enumerate(passages):
        counts = Counter(_hashes(terms(passage)))
        lengths.append(counts.total())
        entries = [term << 32 | number << 8 | min(count, 255) for term, count in counts.items()]
        postings.append(np.array(entries, _WORD))
    merged = np.concatenate(postings)
    merged.sort()
    return Index(np.array(lengths, _WORD), merged).stored()


def merge(indexes: Sequence[Index]) -> Index:
    firsts = np.cumsum([0, *(index.lengths.size for index in indexes)], dtype=_WORD)
    postings = np.concatenate([index.postings + (firsts[n] << 8) for n, index in enumerate(indexes)])
    postings.sort()
    return Index(np.concatenate([index.lengths for index in indexes]), postings)


def keyword_scores(indexes: Sequence[bytes | Index], query: str | Wanted) -> NDArray[np.float32]:
    """One score per passage, in the order of the indexes. It is 0 where no term of the query occurs."""
    if not indexes:
        return np.zeros(0, np.float32)
    lengths_by_index, postings_by_index = zip(
        *(one if isinstance(one, Index) else open_index(one) for one in indexes), strict=True
    )
    lengths = np.concatenate(lengths_by_index, dtype=np.float32, casting="unsafe")
    wanted, weights = Wanted.of(query)
    found, sizes = _look_up(postings_by_index, wanted.astype(_WORD))
    if not found.size:
        return np.zeros(lengths.size, np.float32)

    first_passages = np.cumsum([0, *map(len, lengths_by_index[:-1])])
    passages = (found >> 8 & 0xFFFFFF).astype(np.intp) + np.repeat(first_passages, sizes.sum(axis=1))
    of_term = np.repeat(np.tile(np.arange(wanted.size), len(indexes)), sizes.ravel())
    return _bm25(passages, of_term, (found & 0xFF).astype(np.float32), lengths, weights)


def pack_terms(text: str) -> bytes:
    """For a short text that comes and goes alone, and so has no index: its terms' hashes, 32 bits each."""
    return np.array(_hashes(terms(text)), _HASH).tobytes()


def scores_of_packed(joined: bytes, sizes: NDArray[Any], query: str | Wanted) -> NDArray[np.float32]:
    """One score per text, given their packed terms end to end, and how many bytes each takes."""
    hashes, lengths = np.frombuffer(joined, _HASH), sizes // _HASH.itemsize
    wanted, weights = Wanted.of(query)
    # A table of the low bits rules out nearly every term at one look.
    may_match = np.zeros(1 << 16, bool)
    may_match[wanted & 0xFFFF] = True
    places = np.flatnonzero(may_match.take(hashes.astype(np.uint16)))
    places = places[np.isin(hashes[places], wanted)]
    if not places.size:
        return np.zeros(lengths.size, np.float32)
    texts = lengths.cumsum().searchsorted(places, "right")
    pairs, counts = np.unique(texts * wanted.size + wanted.searchsorted(hashes[places]), return_counts=True)
    return _bm25(*np.divmod(pairs, wanted.size), counts, lengths, weights)


def _bm25(
    texts: NDArray[Any],
    of_term: NDArray[Any],
    counts: NDArray[Any],
    lengths: NDArray[Any],
    weights: NDArray[Any],
) -> NDArray[np.float32]:
    """The first three have one entry for each wanted term in each text that holds it."""
    holders = np.bincount(of_term, minlength=weights.size)
    rarity = weights * np.log1p((lengths.size - holders + 0.5) / (holders + 0.5))
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths[texts] / lengths.mean())
    gains = rarity[of_term] * counts * (SATURATION + 1) / (counts + damping)
    return np.bincount(texts, gains, minlength=lengths.size).astype(np.float32)


def _hashes(found: list[str]) -> list[int]:
    return list(map(zlib.crc32, map(str.encode, found)))


def open_index(index: bytes) -> Index:
    if len(index) < _HEADER.size or len(index) % _WORD.itemsize:
        raise UnreadableIndex("The keyword index is cut short.")
    magic, version, count = _HEADER.unpack_from(index)
    if (magic, version) != (_MAGIC, VERSION):
        raise UnreadableIndex(f"This is not a keyword index of version {VERSION}.")
    words = np.frombuffer(index, _WORD, offset=_HEADER.size)
    if count > words.size:
        raise UnreadableIndex("The keyword index is cut short.")
    return Index(words[:count], words[count:])


def _look_up(postings_by_index: Sequence[Words], wanted: Words) -> tuple[Words, NDArray[np.intp]]:
    """The postings of the wanted terms, by index and then term, and how many each index has of each."""
    # No posting has a count of 0, so these two values bracket a term's postings.
    brackets = np.stack([wanted << 32, wanted << 32 | 0xFFFFFFFF], axis=1)
    spans = np.array([postings.searchsorted(brackets, "right") for postings in postings_by_index])
    starts, sizes = spans[..., 0], spans[..., 1] - spans[..., 0]
    # All spans are unrolled in one go: with many small materials, the cost is the number of numpy calls.
    ends = sizes.cumsum()
    places = np.arange(sizes.sum()) + np.repeat(starts.ravel() + sizes.ravel() - ends, sizes.ravel())
    edges = [0, *sizes.sum(axis=1).cumsum().tolist()]
    found = [postings[places[edges[i] : edges[i + 1]]] for i, postings in enumerate(postings_by_index)]
    return np.concatenate(found), sizes
