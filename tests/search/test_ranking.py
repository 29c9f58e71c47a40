import numpy as np
import pytest

from search.ranking import rank

NAN = float("nan")


def order(keyword, cosine):
    return rank(np.array(keyword, np.float32), np.array(cosine, np.float32)).tolist()


def test_a_passage_good_by_both_measures_beats_the_best_by_either():
    assert order([9, 0, 0, 0, 8, 0], [0.1, 0.1, 0.9, 0.1, 0.8, 0.1])[0] == 4


def test_a_chance_word_does_not_outweigh_the_meaning_but_several_rare_ones_do():
    cosines = [0.5, *[0.1] * 99]
    assert order([*[0] * 99, 4], cosines)[0] == 0
    assert order([*[0] * 99, 20], cosines)[0] == 99


def test_keywords_alone_rank_what_is_not_embedded_yet():
    assert order([0, 0, 3, 0, 0, 5], [NAN] * 6)[:2] == [5, 2]


def test_embeddings_alone_rank_when_no_keyword_matches():
    assert order([0, 0, 0], [0.1, 0.2, 0.7]) == [2, 1, 0]


def test_a_passage_awaiting_its_vector_ranks_between_good_and_poor_ones():
    assert order([0, 0, 0], [0.1, NAN, 0.7]) == [2, 1, 0]


def test_a_passage_awaiting_its_vector_comes_first_if_it_alone_has_the_rare_word():
    assert order([0, 0, 0, 0, 2], [0.6, 0.6, 0.1, 0.1, NAN])[0] == 4


def test_a_poorer_keyword_match_awaiting_its_vector_does_not_displace_the_answer():
    assert order([6, 0, 0, 0, 2], [0.6, 0.1, 0.1, 0.1, NAN])[0] == 0


def test_the_neighbours_of_a_match_follow_it():
    assert order([0, 0, 0, 7, 0, 0], [NAN] * 6) == [3, 2, 4, 0, 1, 5]


@pytest.mark.parametrize("count", [0, 1, 50])
def test_equal_scores_keep_reading_order(count):
    assert order([0.1] * count, [0.3] * count) == list(range(count))


def test_scores_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="2 keyword scores for 1 likenesses"):
        order([1, 2], [0.5])
