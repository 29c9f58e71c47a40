import pytest

from benchmarks.files import MODELS_DIR, SAMPLE_FILES, measure_all, report


@pytest.mark.heavy
@pytest.mark.skipif(not SAMPLE_FILES.is_dir(), reason="The sample files are absent.")
def test_the_sample_files_are_read_without_silent_loss():
    assert report(measure_all(SAMPLE_FILES, MODELS_DIR))
