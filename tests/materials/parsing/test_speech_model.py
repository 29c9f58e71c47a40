import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from core.services import downloads as hub
from materials.parsing.recognition import speech_model


def test_workers_that_first_need_the_model_together_share_one_whole_download(tmp_path, monkeypatch):
    downloads = []

    def download(name, local_dir):
        (local_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (local_dir / name).write_text("half")
        downloads.append((name, speech_model.is_present(tmp_path)))
        time.sleep(0.01)
        (local_dir / name).write_text("whole")

    def ask_hub(command, repository, folder, *names):
        for name in names:
            download(name, Path(folder))

    def use(_):
        speech_model.fetch(tmp_path)
        return {(speech_model.folder(tmp_path) / name).read_text() for name in speech_model.FILES}

    monkeypatch.setattr(hub, "_ask_hub", ask_hub)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(use, range(4))) == [{"whole"}] * 4
    assert downloads == [(name, False) for name in speech_model.FILES]
