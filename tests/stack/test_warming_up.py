import gc

from memories import essentials
from sayso.cli import project
from search.embeddings import get_embedder


def test_a_first_round_need_not_embed_the_examples_of_essential_memories(monkeypatch):
    monkeypatch.setattr(gc, "freeze", list)
    essentials._fitted.cache_clear()
    project.warm_up()

    monkeypatch.setattr(get_embedder(), "embed", None)
    assert len(essentials.directions()) == len(essentials.KINDS)
