import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.intention_pairs import OWN_PAIRS, SAMPLE_PAIRS, judge, read_pairs
from search import thresholds
from search.embeddings import get_embedder, prepare_embedder
from search.sameness import normalise, same_meaning

DIFFERENT = {
    "date": ("Ask about the call on Tuesday", "Check in about Thursday's call"),
    "relative date": ("Ask about the party next Friday", "Check on the party last Friday"),
    "number": ("Ask whether ticket 5521 is closed", "Check if ticket 5512 was closed"),
    "number in words": ("Suggest two rest days", "Recommend three rest days"),
    "sign": ("Ask about the -5 degree forecast", "Ask about the 5 degree forecast"),
    "unit": ("Ask whether they ran 5 miles", "Check if they have run 5 kilometres"),
    "currency": ("Ask about the $500 refund", "Ask about the €500 refund"),
    "name": ("Ask whether Luca signed", "Check if Lucas has signed"),
    "name in small letters": ("ask if priya replied", "check whether omar replied"),
    "added name": ("Ask whether the report was sent", "Check if the report was sent to Helen"),
    "person": ("Ask how their son is", "Find out how their daughter is"),
    "negation": ("Ask which tests pass", "Find out which tests don’t pass"),
    "moved negation": ("Suggest tea, not coffee", "Recommend coffee and not tea"),
    "negating prefix": ("Remind them to mute the channel", "Tell them to unmute the channel"),
    "opposite": ("Ask whether they bought the house", "Check if they have sold the house"),
    "particle": ("Ask if they logged in", "Check whether they have logged out"),
    "subject and object": ("Ask whether Nina paid Omar", "Check if Omar has paid Nina"),
    "passive": ("Ask if the manager reviewed the intern", "Ask if the manager was reviewed by the intern"),
    "pronoun": ("Ask whether they emailed the landlord", "Check if the landlord emailed them"),
    "direction": ("Ask about the train from Leeds to York", "Ask about the train to Leeds from York"),
    "preposition": ("Ask if they complained to the boss", "Ask if they complained about the boss"),
    "one word": ("Ask how the piano lessons are going", "Ask how the guitar lessons are going"),
    "added detail": ("Ask about the wedding", "Ask about the wedding budget"),
    "to do and done": ("Offer to write the notes", "Ask whether they wrote the notes"),
    "Chinese": ("询问他的猫是否康复了", "询问他的狗是否康复了"),
    "Thai": ("ถามว่าสอบผ่านหรือยัง", "ถามว่าย้ายบ้านหรือยัง"),
    "Hindi vowel": ("दिन के बारे में पूछें", "दान के बारे में पूछें"),
    "Russian order": ("Спросить, любит ли мать дочь", "Спросить, любит ли дочь мать"),
    "emoji": ("Ask about the 🐈 photos", "Ask about the 🐕 photos"),
}
SAME = {
    "opening": ("Ask whether the roof was repaired", "Check in on whether the roof has been repaired"),
    "synonym": ("Ask whether Priya replied", "Check if Priya has responded"),
    "passive": ("Ask whether the client signed the offer", "Check if the offer was signed by the client"),
    "noun for verb": ("Ask if the budget was approved", "Follow up on approval of the budget"),
    "number in words": ("Ask if the two hires started", "Check whether the 2 hires have started"),
    "contraction": ("Ask why the export didn't run", "Find out why the export did not run"),
    "jargon": ("Ask if the flight was rebooked", "Check whether they managed to rebook the flight"),
}

wants = st.lists(st.sampled_from(" ".join(sum(DIFFERENT.values(), ())).split())).map(" ".join) | st.text()


@pytest.fixture(scope="module", autouse=True)
def default_model():
    prepare_embedder()


def cosine_of(likeness):
    unrelated = get_embedder().unrelated_cosine()
    return unrelated + likeness * (1 - unrelated)


@pytest.mark.parametrize(("a", "b"), DIFFERENT.values(), ids=DIFFERENT)
def test_wants_that_differ_stay_two_however_near_their_vectors(a, b):
    assert not same_meaning(a, b, 1.0)


@pytest.mark.parametrize(("a", "b"), SAME.values(), ids=SAME)
def test_a_rewording_is_the_same_want_only_if_the_vectors_agree(a, b):
    assert same_meaning(a, b, cosine_of(0.87))
    assert not same_meaning(a, b, cosine_of(thresholds.SIMILAR - 0.01))
    assert not same_meaning(a, b, float("nan"))


@settings(derandomize=True, deadline=None, database=None)
@given(wants, wants, st.floats(0.8, 1))
def test_any_want_is_itself_and_order_never_matters(a, b, cosine):
    assert same_meaning(a, a, 0.0)
    assert same_meaning(a, b, cosine) is same_meaning(b, a, cosine)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Ask about Zoë’s  visa.", " ask about zoe\u0308's\u00a0VISA\n"),
        ("询问搬家是否顺利。", "询问搬家是否顺利"),
        ("Ask about room １２", "Ask about room 12?"),
    ],
)
def test_normalising_ignores_case_spacing_and_typography(a, b):
    assert normalise(a) == normalise(b)


@pytest.mark.parametrize(("a", "b"), [*DIFFERENT.values(), ("1.5", "15"), ("C++", "C#"), ("?", "!")])
def test_normalising_keeps_what_carries_meaning(a, b):
    assert normalise(a) != normalise(b)


@pytest.mark.parametrize("path", [OWN_PAIRS, SAMPLE_PAIRS], ids=["own", "sample"])
@pytest.mark.heavy
def test_the_default_model_merges_four_in_five_same_pairs_and_at_most_one_in_25_others(path):
    if not path.is_file():
        pytest.skip("The sample data is absent; set SAYSO_SAMPLE_DATA.")
    outcomes = list(judge(read_pairs(path)))
    same = [outcome.merged for outcome in outcomes if outcome.pair.same]
    different = [outcome.merged for outcome in outcomes if not outcome.pair.same]
    assert sum(same) / len(same) >= 20 / 25
    assert sum(different) / len(different) <= 1 / 25
