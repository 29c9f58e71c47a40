import psutil
import pytest

from tests.journeys.stack import Stack


@pytest.mark.heavy
def test_web_workers_inherit_the_loaded_model_before_their_first_request(tmp_path):
    with Stack(tmp_path / "data", {"SAYSO_WEB_WORKERS": "2"}).migrated() as stack:
        workers = psutil.Process(stack.pid("web")).children()
        loaded = [any("onnxruntime" in mapped.path for mapped in worker.memory_maps()) for worker in workers]
    assert loaded == [True, True]
