import json
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from django.core.exceptions import ImproperlyConfigured

from core.services import downloads
from search.embeddings import EmbedderDown, base, get_embedder, local, prepare_embedder
from search.embeddings.local import LocalEmbedder
from search.embeddings.options import Options
from search.embeddings.sources import find_source

MODEL = "Xenova/all-MiniLM-L6-v2"
MODELS_DIR = Path.home() / ".cache/sayso/models"
WEIGHTS = "onnx/model_quantized.onnx"


def embedder_for(model, models_dir=MODELS_DIR, **options):
    return LocalEmbedder(find_source(str(model), models_dir), Options(**options))


@pytest.fixture(scope="module")
def embedder():
    embedder = embedder_for(MODEL)
    embedder.prepare()
    return embedder


@pytest.fixture
def cached(embedder):
    return find_source(MODEL, MODELS_DIR).path


@pytest.fixture
def folder(cached, tmp_path):
    return shutil.copytree(cached, tmp_path / "my model")


@pytest.fixture
def hub(monkeypatch, cached):
    """A stand-in for the hub, which serves the cached model under any name."""

    class Hub:
        def __init__(self):
            self.files = ["README.md", "onnx/model.onnx", WEIGHTS, "tokenizer.json"]
            self.downloads = []
            self.broken = set()
            self.midway = lambda name: None

        def ask(self, command, repository, folder="", *names):
            for name in names:
                self.download(name, Path(folder))
            return "\n".join(self.files)

        def download(self, name, local_dir):
            if name in self.broken:
                raise downloads.DownloadFailed("ConnectError")
            self.downloads.append(name)
            (local_dir / name).parent.mkdir(parents=True, exist_ok=True)
            # In place, as some versions of the hub's client copy from their cache.
            content = (cached / name).read_bytes()
            (local_dir / name).write_bytes(content[:100])
            self.midway(name)
            (local_dir / name).write_bytes(content)

    hub = Hub()
    monkeypatch.setattr(downloads, "_ask_hub", hub.ask)
    return hub


def test_related_texts_get_nearer_unit_vectors(embedder):
    rows = embedder.embed(["Where is my parcel?", "Track a delivery", "The violin has four strings"])
    assert (rows.shape, rows.dtype) == ((3, 384), np.float32)
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert rows[0] @ rows[1] > rows[0] @ rows[2] + 0.3


def test_a_vector_depends_neither_on_its_batch_nor_on_other_threads(embedder):
    texts = [f"Sentence {number}. " * number for number in range(1, 13)]
    fresh = embedder_for(MODEL)
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(lambda text: fresh.embed([text]), texts)))
    assert np.array_equal(alone, embedder.embed(texts))


@pytest.mark.parametrize(("task", "threads"), [(None, 1), ("materials.embed", 3)])
def test_only_a_worker_embeds_on_several_cores_and_the_vectors_are_the_same(
    embedder, monkeypatch, task, threads
):
    texts = [f"Sentence {number}. " * number for number in range(1, 7)]
    expected, encode = embedder.embed(texts), embedder._encoder.encode
    together, used = threading.Barrier(threads), set()

    def encode_together(text):
        used.add(threading.get_ident())
        together.wait(30)
        return encode(text)

    monkeypatch.setattr(local, "current_task", task)
    monkeypatch.setattr(local, "_cores", lambda: 3)
    monkeypatch.setattr(embedder._encoder, "encode", encode_together)
    assert np.array_equal(embedder.embed(texts), expected)
    assert len(used) == threads


@pytest.mark.parametrize(
    "text", ["", " \n", "\x00", "\ud800", "🙂", "word " * 100_000], ids=lambda text: ascii(text[:5])
)
def test_any_text_gets_a_unit_vector(embedder, text):
    assert np.linalg.norm(embedder.embed([text])) == pytest.approx(1, abs=1e-5)


def test_no_texts_give_no_rows(embedder):
    assert len(embedder.embed([])) == 0


def test_text_counts_beyond_the_tokenizer_files_own_limit_of_128(embedder):
    first, second = embedder.embed(["and " * 150 + ending for ending in ("volcano", "violin")])
    assert not np.array_equal(first, second)


def test_the_runtime_is_not_imported_before_something_is_embedded():
    script = "import sys, search.embeddings; print(*sys.modules)"
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(base.__file__).parents[2], text=True
    )
    assert not {"onnxruntime", "tokenizers", "huggingface_hub", "httpx"} & set(output.split())


def test_a_model_is_downloaded_once_and_only_in_the_parts_needed(hub, tmp_path):
    embedder_for("acme/model", tmp_path).prepare()
    hub.files = []
    embedder_for("acme/model", tmp_path).prepare()
    assert hub.downloads == ["tokenizer.json", WEIGHTS]


def test_parts_that_start_together_share_one_download(hub, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: embedder_for("acme/model", tmp_path).prepare(), range(4)))
    assert hub.downloads == ["tokenizer.json", WEIGHTS]


def test_half_written_weights_are_never_taken_for_a_model(hub, tmp_path):
    def look(name):
        with pytest.raises(EmbedderDown) as down:
            embedder_for("acme/model", tmp_path).embed(["hello"])
        seen[name] = "There is no embedding model" in str(down.value)

    hub.midway, seen = look, {}
    embedder_for("acme/model", tmp_path).prepare()
    assert seen == {"tokenizer.json": True, WEIGHTS: True}


def test_embedding_never_downloads_and_works_once_the_model_has_arrived(hub, tmp_path):
    waiting = embedder_for("acme/model", tmp_path)
    with pytest.raises(EmbedderDown, match="downloaded when the server starts"):
        waiting.embed(["hello"])
    assert (waiting.model, hub.downloads) == ("acme/model", [])
    embedder_for("acme/model", tmp_path).prepare()
    assert waiting.embed(["hello"]).shape == (1, 384)


@pytest.mark.parametrize("lost", ["tokenizer.json", WEIGHTS])
def test_an_interrupted_download_is_reported_and_finished_next_time(hub, tmp_path, lost):
    hub.broken = {lost}
    with pytest.raises(ImproperlyConfigured, match="could not be downloaded"):
        embedder_for("acme/model", tmp_path).prepare()
    hub.broken = set()
    embedder_for("acme/model", tmp_path).prepare()
    assert lost in hub.downloads


def test_a_hub_model_without_onnx_weights_is_refused_without_the_extra(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("search.embeddings.library.is_installed", lambda: False)
    hub.files = ["model.safetensors", "tokenizer.json"]
    with pytest.raises(ImproperlyConfigured, match="no ONNX weights"):
        embedder_for("acme/model", tmp_path).prepare()


def test_a_folder_embeds_like_the_same_model_from_the_hub(embedder, folder):
    assert np.array_equal(embedder_for(folder).embed(["hello"]), embedder.embed(["hello"]))


def test_a_folders_pooling_setting_is_obeyed(embedder, folder):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    assert embedder_for(folder).embed(["hello"])[0] @ embedder.embed(["hello"])[0] < 0.9


def test_a_folder_keeps_its_identity_when_moved_but_not_when_its_weights_change(folder, tmp_path):
    before = embedder_for(folder).model
    moved = folder.rename(tmp_path / "elsewhere")
    assert embedder_for(moved).model == before
    (moved / WEIGHTS).write_bytes((moved / WEIGHTS).read_bytes()[::-1])
    assert embedder_for(moved).model != before


def test_long_names_give_short_and_distinct_identities():
    first, second = (base.identity("m" * 300 + ending) for ending in "ab")
    assert first != second
    assert len(first) == 200


@pytest.mark.parametrize("damaged", ["tokenizer.json", WEIGHTS])
def test_a_damaged_model_stops_the_start_but_is_only_an_outage_later(folder, damaged):
    (folder / damaged).write_bytes(b"not a model")
    with pytest.raises(ImproperlyConfigured, match="cannot be loaded"):
        embedder_for(folder).prepare()
    with pytest.raises(EmbedderDown):
        embedder_for(folder).embed(["hello"])


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ImproperlyConfigured, match=r"no embedding model in .*absent"):
        embedder_for(tmp_path / "absent").prepare()


def test_the_settings_choose_one_embedder_until_they_change(settings, folder):
    settings.SAYSO_EMBEDDING_URL = settings.SAYSO_EMBEDDING_KEY = ""
    settings.SAYSO_EMBEDDING_MODEL, settings.SAYSO_MODELS_DIR = MODEL, MODELS_DIR
    prepare_embedder()
    assert get_embedder() is get_embedder()
    assert get_embedder().model == MODEL
    settings.SAYSO_EMBEDDING_MODEL = str(folder)
    assert get_embedder().model.startswith("folder#")
    settings.SAYSO_EMBEDDING_MODEL, settings.SAYSO_EMBEDDING_URL = "remote", "http://127.0.0.1/v1"
    assert get_embedder().model.startswith("remote#")


def test_pooling_can_be_set_for_an_export_that_does_not_say(embedder, folder):
    told = embedder_for(MODEL, pooling="cls")
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    assert np.array_equal(told.embed(["hello"]), embedder_for(folder).embed(["hello"]))
    assert told.model != embedder.model
    with pytest.raises(ImproperlyConfigured, match="mean, cls, last"):
        embedder_for(MODEL, pooling="max").prepare()


def test_the_settings_give_prefixes_and_a_width(settings, embedder):
    settings.SAYSO_EMBEDDING_MODEL, settings.SAYSO_MODELS_DIR = MODEL, MODELS_DIR
    settings.SAYSO_EMBEDDING_QUERY_PREFIX, settings.SAYSO_EMBEDDING_PASSAGE_PREFIX = "query: ", "passage: "
    query, passage = embedder.embed(["query: hello", "passage: hello"])
    assert np.array_equal(get_embedder().embed_query("hello"), query)
    assert np.array_equal(get_embedder().embed(["hello"])[0], passage)
    settings.SAYSO_EMBEDDING_DIMENSIONS = 128
    assert get_embedder().embed_query("hello") == pytest.approx(query[:128] / np.linalg.norm(query[:128]))
