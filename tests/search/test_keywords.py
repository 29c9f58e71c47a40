import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search import keywords
from search.keywords import UnreadableIndex, build_index, keyword_scores
from search.terms import terms

LIBRARY = {
    "Who repaired the bridges?": "A bridge over the gorge needed repairing.",
    "Strassenbahn Zurich": "Die Straßenbahnen in Zürich fahren pünktlich.",
    "¿Cuando se fundo la compania?": "La compañía fue fundada en 1921.",
    "长城有多长？": "万里长城全长两万多公里，是古代的防御工程。",
    "谁发明了造纸术": "东汉的蔡伦改进了造纸术，使纸张得以普及。",
    "ﾗｰﾒﾝの値段": "この店のラーメンは八百円です。",
    "서울 인구": "서울의 인구는 약 천만 명이다.",
    "ข้าวเหนียว": "คนอีสานนิยมกินข้าวเหนียวทุกวัน",
    "किताब": "यह किताब बहुत पुरानी है।",
    "कुतुब": "दिल्ली में कुतुब मीनार है।",
    "مدرسة": "هذه مَدْرَسَة كبيرة",
    "библиотеки": "Городская БИБЛИОТЕКА закрыта.",
    "retry limit": "MAX_RETRY_LIMIT = 7",
    "gpu": "这台服务器有八块GPU可用。",
    "office": "The o\ufb03ce is shut.",
    "471123": "Order 471123 left the depot.",
    "471124": "Order 471124 left the depot.",
}

sentences = st.lists(st.sampled_from(["red", "fox", "foxes", "running", "runner", "猫", "猫咪", "7"])).map(
    " ".join
)


def textbook_bm25(passages, query):
    counts = [Counter(terms(passage)) for passage in passages]
    average = sum(count.total() for count in counts) / max(len(counts), 1)

    def weight(term, count):
        holders = sum(term in other for other in counts)
        rarity = math.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
        return rarity * count[term] * 2.2 / (count[term] + 1.2 * (0.25 + 0.75 * count.total() / average))

    return [sum(weight(term, count) for term in set(terms(query)) & set(count)) for count in counts]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(sentences, max_size=5), max_size=4), sentences)
def test_scores_are_bm25_over_all_the_given_indexes_together(materials, query):
    scores = keyword_scores([build_index(passages) for passages in materials], query)
    expected = textbook_bm25([passage for passages in materials for passage in passages], query)
    assert scores.tolist() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("query", LIBRARY)
def test_a_query_finds_its_passage_in_any_script(query):
    scores = keyword_scores([build_index(list(LIBRARY.values()))], query)
    assert [text for text, score in zip(LIBRARY.values(), scores, strict=True) if score == scores.max()] == [
        LIBRARY[query]
    ]


@pytest.mark.parametrize("query", ["", "?!", "zebra", "\ud800\x00"])
def test_a_query_that_matches_nothing_scores_zero(query):
    assert keyword_scores([build_index(["red fox", "", "\ud800"])], query).tolist() == [0, 0, 0]


def test_a_very_frequent_term_does_not_spill_into_another_passage():
    scores = keyword_scores([build_index(["a " * 300, "b"])], "a")
    assert scores[0] > scores[1] == 0


def test_passage_numbers_go_beyond_16_bits():
    assert keyword_scores([build_index([""] * 70_000 + ["fox"])], "fox").argmax() == 70_000


def test_the_stored_form_changes_only_with_its_version():
    assert (
        build_index(["Foxes 猫"]).hex()
        == "534b570101000000030000000000000001000000291471380100000010b2de8501000000f79dbca6"
    )


@pytest.mark.parametrize(
    "damage",
    [lambda blob: b"", lambda blob: blob[:8], lambda blob: blob[:-1], lambda blob: b"SKW\0" + blob[4:]],
)
def test_a_damaged_or_outdated_index_is_refused(damage):
    with pytest.raises(UnreadableIndex):
        keyword_scores([damage(build_index(["red fox"]))], "fox")


@pytest.mark.parametrize(
    "query", ["rent of the flat", "Where is it?", "the WHO", "家賃", "nothing alike", ""]
)
def test_packed_terms_score_as_an_index_does(query):
    texts = ["The rent is the rent.", "", "Who has the flat?", "It is where it is.", "家賃は900円"]
    packed = [keywords.pack_terms(text) for text in texts]

    scores = keywords.scores_of_packed(b"".join(packed), np.array([len(one) for one in packed]), query)

    assert scores == pytest.approx(keywords.keyword_scores([keywords.build_index(texts)], query))


def test_a_questions_function_words_match_nothing_unless_they_are_a_name_or_all_there_is():
    index = keywords.build_index(["How odd that is.", "The WHO met.", "Rent."])
    matched = [
        (keywords.keyword_scores([index], query) > 0).tolist()
        for query in ("How much is the rent?", "Is WHO here?", "how is that")
    ]
    assert matched == [[False, False, True], [False, True, False], [True, False, False]]
