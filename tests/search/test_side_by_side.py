import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from search.embeddings import get_embedder
from search.query import Question


def test_a_slow_embedding_holds_up_no_other_question(monkeypatch):
    both_under_way = threading.Barrier(2, timeout=10)

    def embed_query(text):
        both_under_way.wait()
        return np.array([len(text)], np.float32)

    monkeypatch.setattr(get_embedder(), "embed_query", embed_query)

    with ThreadPoolExecutor(2) as pool:
        vectors = list(pool.map(lambda text: Question(text).vector.tolist(), ["Tea?", "Coffee?"]))

    assert vectors == [[4], [7]]
