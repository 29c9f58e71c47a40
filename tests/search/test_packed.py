from uuid import uuid4

import numpy as np
import pytest

from search import keywords, packed, ranking

TEXTS = [["red fox", "grey wolf"], ["fox and hound"], ["nothing here", "red sky", "red red wine"]]


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=-1, keepdims=True)).astype(np.float32)


def test_the_slices_of_a_query_score_as_the_whole_indexes_do():
    parts = [packed.Part(uuid4(), keywords.build_index(one), np.ones((len(one), 3))) for one in TEXTS]
    stored, postings = packed.pack(parts)
    sketches, wanted = packed.open_sketches(stored).directory(), keywords.Wanted.of("red fox")

    slices = b"".join(postings[start : start + size] for start, size in sketches.byte_ranges(wanted.hashes))
    scores = keywords.keyword_scores([keywords.Index(sketches.lengths, np.frombuffer(slices, "<u8"))], wanted)

    assert scores == pytest.approx(keywords.keyword_scores([part.keyword_index for part in parts], wanted))
    assert sketches.passages_of([parts[1].id]).tolist() == [False, False, True, False, False, False]


@pytest.mark.parametrize(("width", "in_common"), [(384, 0), (384, 2), (300, 0)])
def test_estimates_follow_the_cosines_even_if_all_vectors_point_one_way(width, in_common):
    dice = np.random.default_rng(0)
    vectors = unit(dice.normal(size=(500, width)) + in_common * dice.normal(size=width))
    stored, _ = packed.pack([packed.Part(uuid4(), keywords.build_index([""] * 500), vectors)])

    estimates, cosines = packed.open_sketches(stored).estimate_cosines(vectors[7]), vectors @ vectors[7]

    assert (estimates.argmax(), np.corrcoef(estimates, cosines)[0, 1] > 0.8) == (7, True)
    assert abs((estimates - cosines).mean()) < 0.01


def test_a_few_passages_gain_from_their_neighbours_as_they_would_among_all():
    scores, firsts = np.random.default_rng(0).normal(size=12), np.array([0, 1, 5, 7, 12])

    some = ranking.some_with_neighbours(np.arange(12), scores, firsts, scores.mean())

    assert some == pytest.approx(ranking.with_neighbours(scores, firsts))
