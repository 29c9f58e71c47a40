from typing import BinaryIO

from materials.parsing.draft import Draft
from materials.parsing.outcomes import FailureCode, GapCode, Unreadable
from materials.parsing.recognition import speech_model, whisper


def read(source: BinaryIO, draft: Draft) -> None:
    models_dir = draft.job.models_dir
    if models_dir is None or not speech_model.is_present(models_dir):
        message = f"The speech model {speech_model.REPOSITORY} is missing and could not be downloaded."
        raise Unreadable(FailureCode.CRASHED, message)
    start = 0
    for samples in whisper.pieces(source.read()):
        if not draft.job.has_time_to_recognise:
            draft.gap(GapCode.TIMEOUT, f"{_clock(start)} to the end")
            return
        where = f"{_clock(start)} to {_clock(start + len(samples))}"
        start += len(samples)
        if whisper.is_silent(samples):
            continue
        if text := whisper.transcribe(samples, speech_model.folder(models_dir)):
            draft.write_recognised(text, where)
        else:
            draft.gap(GapCode.UNRECOGNISED, where)


def _clock(sample: int) -> str:
    minutes, seconds = divmod(sample // whisper.RATE, 60)
    return f"{minutes}:{seconds:02}"
