import pytest

from benchmarks.files import CASES, MODELS_DIR, SAMPLE_FILES, measure_all, report, report_cases


@pytest.mark.heavy
@pytest.mark.skipif(not SAMPLE_FILES.is_dir(), reason="The sample files are absent.")
def test_the_sample_files_are_read_without_silent_loss():
    assert report(measure_all(SAMPLE_FILES, MODELS_DIR))


@pytest.mark.heavy
@pytest.mark.skipif(not CASES, reason="The sample cases are absent.")
def test_no_sample_case_is_misread():
    assert report_cases(MODELS_DIR)
