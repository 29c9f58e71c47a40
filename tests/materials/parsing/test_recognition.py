import wave
from io import BytesIO

import numpy as np
import pypdfium2 as pdfium
import pytest

from benchmarks.files import MODELS_DIR, SAMPLE_FILES
from benchmarks.sample_pdf import pdf_of, text_page
from materials.parsing.limits import ParseLimits
from materials.parsing.registry import has_extra
from materials.parsing.sandbox import parse_in_child
from materials.parsing.sniffing import media_type_of
from tests.materials.parsing.files import docx, gaps, paragraph, png, read, sections

pytestmark = pytest.mark.heavy
needs_ocr = pytest.mark.skipif(not has_extra("ocr"), reason="The ocr extra is not installed.")
needs_speech = pytest.mark.skipif(not has_extra("speech"), reason="The speech extra is not installed.")
LINES = ("The rent is due on Friday", "Keys are with the neighbour")


@pytest.fixture
def parse(tmp_path):
    def run(data):
        (path := tmp_path / "upload").write_bytes(data)
        return parse_in_child(path, media_type_of(BytesIO(data), ""), ParseLimits(), models_dir=MODELS_DIR)

    return run


def photo(*lines):
    return pdfium.PdfDocument(pdf_of(text_page(*lines)))[0].render(scale=2, crop=(0, 650, 350, 0)).to_pil()


def saved(image, kind, **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def wav(samples, rate=16_000):
    file = BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(samples.astype("<i2").tobytes())
    return file.getvalue()


@needs_ocr
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_picture_is_read_in_order_whichever_way_up_it_is(parse, degrees):
    outcome = parse(saved(photo(*LINES).rotate(degrees, expand=True), "PNG"))
    assert (outcome.text, outcome.recognised, outcome.gaps) == ("\n".join(LINES), True, ())


@needs_ocr
@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_every_page_of_a_scan_is_read(parse, kind):
    outcome = parse(saved(photo(LINES[0]), kind, save_all=True, append_images=[photo(LINES[1])]))
    assert sections(outcome) == [(1, "page 1", LINES[0]), (2, "page 2", LINES[1])]


@needs_ocr
@pytest.mark.parametrize(
    ("picture", "text", "expected"),
    [
        (lambda: saved(photo(LINES[0]), "JPEG"), f"Body\n\n{LINES[0]}", []),
        (lambda: png(600, 400), "Body", [("unrecognised", "picture 1")]),
    ],
)
def test_a_picture_in_a_document_is_read_or_stays_a_gap(parse, picture, text, expected):
    outcome = parse(docx(paragraph("Body", '<a:blip r:embed="r1"/>'), ("image", "a", picture())))
    assert (outcome.text, gaps(outcome)) == (text, expected)


@needs_ocr
def test_unknown_letters_inside_a_known_line_are_a_gap(parse):
    from PIL import ImageDraw

    image = photo(f"Pay the rent to{' ' * 12}before Friday")
    for x in range(250, 305, 14):  # Letters of no script.
        ImageDraw.Draw(image).line([(x, 94), (x + 3, 80), (x + 9, 90), (x, 86), (x + 10, 80)], "black", 2)
    outcome = parse(saved(image, "PNG"))
    assert ("before Friday" in outcome.text, gaps(outcome)) == (True, [("unrecognised", "page 1")])


@needs_ocr
def test_pictures_left_when_time_runs_short_are_gaps():
    document = docx(paragraph("Body", '<a:blip r:embed="r1"/>'), ("image", "a", png(600, 400)))
    assert gaps(read(document, seconds=0)) == [("timeout", "picture 1")]


@needs_speech
@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(48_000),
        np.random.default_rng(1).normal(0, 2000, 48_000),
        9000 * np.sin(np.arange(48_000) / 6),
    ],
    ids=["silence", "hiss", "tone"],
)
def test_no_words_are_made_up_for_sound_without_speech(parse, samples):
    assert parse(wav(samples)).code == "no_text"


@needs_speech
@pytest.mark.skipif(not SAMPLE_FILES.is_dir(), reason="The sample recording is absent.")
def test_speech_after_the_first_thirty_seconds_is_heard(parse):
    import miniaudio

    spoken = miniaudio.decode_file(str(SAMPLE_FILES / "speech.wav"), nchannels=1, sample_rate=16_000).samples
    outcome = parse(wav(np.concatenate([spoken, np.zeros(40 * 16_000), spoken])))
    assert (outcome.text.lower().count("lazy dog"), outcome.recognised) == (2, True)
