"""The two statements that a round sends as SQL."""

import numpy as np
import pytest

from core.auth.authentication import authenticate
from materials.models import Passage
from materials.reading import fragments, ranking, sources
from search.embeddings import get_embedder

TOPICS = ["A cat sleeps on the sofa. ", "The invoice is overdue. ", "Trains leave at noon. 😀 "]
TEXTS = ["\n\n".join(topic * 14 for topic in topics) for topics in (TOPICS, TOPICS[:0:-1])]


@pytest.fixture
def uploaded(host, ann):
    """The sources of `TEXTS`, uploaded in the opposite order."""
    materials = [ann.upload(text) for text in reversed(TEXTS)]
    agent = authenticate(f"Bearer {ann.round(*reversed(materials))['token']}")
    with host.inside():
        return sources.of_round(agent)


def passages_of(source):
    return list(Passage.objects.filter(extraction_id=source.parsed.id).order_by("position"))


def test_cosines_come_in_the_order_of_the_sources_and_their_passages(host, uploaded):
    vector = get_embedder().embed(["Which pet?"])[0]
    with host.inside():
        stored = [passage.embedding for source in uploaded for passage in passages_of(source)]
        cosines = ranking.read_cosines(host.tenant.pk, uploaded, vector).run()

    assert len(stored) == 5
    assert cosines == pytest.approx(np.array(stored) @ vector, abs=1e-3)


def test_a_passage_without_a_comparable_vector_keeps_its_place(host, uploaded, sql):
    vector = get_embedder().embed(["Which pet?"])[0]
    sql("UPDATE materials_passage SET embedding_model = 'another' WHERE position = 1")
    with host.inside():
        without_query = ranking.read_cosines(host.tenant.pk, uploaded, None).run()
        Passage.objects.filter(extraction_id=uploaded[1].parsed.id).delete()
        cosines = ranking.read_cosines(host.tenant.pk, uploaded, vector).run()

    assert np.isnan(without_query).tolist() == [True] * 5
    assert np.isnan(cosines).tolist() == [False, True, False, True, True]


def test_pieces_are_exactly_the_ranges_asked_for_in_their_order(host, uploaded):
    with host.inside():
        edge = passages_of(uploaded[0])[1].start
        ranges = [(1, 3, 9), (0, 0, edge), (0, edge - 1, edge + 1), (0, edge, len(TEXTS[0])), (1, 3, 9)]
        found = fragments.read_picks([fragments.Pick(uploaded[n], *span) for n, *span in ranges]).run()

    assert ["".join(piece.text for piece in pieces) for pieces in found] == [
        TEXTS[n][start:end] for n, start, end in ranges
    ]
    assert [piece.start for piece in found[2]] == [edge - 1, edge]


def test_neither_statement_reaches_another_tenant(host, other_host, uploaded):
    vector = get_embedder().embed(["Which pet?"])[0]
    with other_host.inside():
        assert np.isnan(ranking.read_cosines(host.tenant.pk, uploaded, vector).run()).all()
        assert fragments.read_picks([fragments.Pick(uploaded[0], 0, 9)]).run() == [[]]
