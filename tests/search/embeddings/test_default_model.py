import subprocess
import sys

import numpy as np
import pytest

from search import thresholds
from search.embeddings import default_model, get_embedder, library, prepare_embedder

DOG = "Has a dachshund called Waldi."
OTHERS = ["Works as a nurse in Leeds.", "Is allergic to peanuts.", "Plays the cello on Sundays."]
ABOUT_THE_DOG = [
    "What is my dog called?",
    "Wie heißt mein Hund?",
    "¿Cómo se llama mi perro?",
    "Comment s'appelle mon chien ?",
    "Como se chama o meu cão?",
    "ما اسم كلبي؟",
    "私の犬の名前は何ですか？",
    "我的狗叫什么名字？",
]


@pytest.fixture(scope="module")
def embedder():
    prepare_embedder()
    assert get_embedder().model == default_model.NAME
    return get_embedder()


@pytest.mark.parametrize("question", ABOUT_THE_DOG)
def test_a_question_in_any_of_the_pages_languages_finds_an_english_text(embedder, question):
    assert (embedder.embed([*OTHERS, DOG]) @ embedder.embed_query(question)).argmax() == len(OTHERS)


def test_likeness_is_about_0_for_unrelated_texts_although_their_cosine_is_high(embedder):
    cosines = embedder.embed([DOG, *OTHERS]) @ embedder.embed_query("How deep is the Baltic Sea?")
    assert cosines.min() > 0.6
    assert np.abs(embedder.likeness(cosines)).max() < thresholds.RELEVANT
    assert embedder.likeness(1.0) == 1


@pytest.mark.heavy
@pytest.mark.skipif(not library.is_installed(), reason=library.ADVICE)
def test_its_vectors_are_those_of_sentence_transformers(embedder):
    from sentence_transformers import SentenceTransformer

    # The last is longer than the window of the model's local attention.
    texts = [".", "🙂", DOG, *ABOUT_THE_DOG, " ".join([*ABOUT_THE_DOG, *OTHERS] * 2)]
    published = SentenceTransformer(default_model.NAME, device="cpu").float().encode(texts)
    assert np.einsum("ij,ij->i", published, embedder.embed(texts)).min() > 0.99


FIRST_START = """
import logging, pathlib, sys
from search.embeddings import default_model, local, sources

logging.basicConfig(level="INFO")
local.LocalEmbedder(sources.find_source(default_model.NAME, pathlib.Path(sys.argv[1]))).prepare()
print(*sys.modules)
"""


@pytest.mark.heavy
def test_first_starts_share_one_download_and_build_which_run_in_programs_of_their_own(tmp_path):
    command, pipe = [sys.executable, "-c", FIRST_START, tmp_path], subprocess.PIPE
    starts = [subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) for _ in range(2)]
    imported, said = (" ".join(both) for both in zip(*(start.communicate() for start in starts), strict=True))

    assert [start.returncode for start in starts] == [0, 0], said
    assert (said.count("Downloading the model"), said.count("Quantising the model")) == (1, 1)
    assert not {"huggingface_hub", "onnx", "torch"} & set(imported.split())
