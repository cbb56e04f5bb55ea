import io
import os
import struct
import zlib
from contextlib import closing
from pathlib import Path

import docx
import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from lessontag.errors import NeedsOcrError, NoTextError, UnreadableError
from lessontag.reading import ocr
from lessontag.reading.exams.splitting import split_exam
from lessontag.reading.formats import read_document
from lessontag.reading.ocr.joining import joined
from lessontag.reading.ocr.layers import is_nonsense
from lessontag.reading.ocr.tesseract import Line
from lessontag.reading.pictures import is_picture, read_pictures
from tests import documents, papers, scans
from tests.lessons import EN, RU, ZH

PLANTS, OHM = "Plants make sugar from light and water.", "Сила тока зависит от напряжения."
KINDS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "AVIF")


def note(text=PLANTS):
    return scans.page(text, width=900)


def read(data):
    return read_document(data, "upload", ocr=True)


def together(*files):
    with closing(pypdfium2.PdfDocument.new()) as pdf:
        for data in files:
            with closing(pypdfium2.PdfDocument(data)) as part:
                pdf.import_pages(part)
        pdf.save(file := io.BytesIO())
    return file.getvalue()


def overprinted(scan, text):
    with closing(pypdfium2.PdfDocument(scan)) as pdf, closing(pypdfium2.PdfDocument(documents.pdf(text))) as layer:
        with closing(pdf[0]) as page, closing(layer.page_as_xobject(0, pdf)) as form:
            stamp = form.as_pageobject()
            stamp.transform(pypdfium2.PdfMatrix().translate(0, -755))
            page.insert_obj(stamp)
            page.gen_content()
        pdf.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("kind", [*KINDS, "HEIC"])
def test_each_kind_of_picture_waits_for_ocr_and_is_then_read(kind):
    data = Path(__file__).with_name("photo.heic").read_bytes() if kind == "HEIC" else scans.saved(note(), kind)
    with pytest.raises(NeedsOcrError, match=r"needs OCR.*make ocr"):
        read_document(data, "notes.txt")
    assert read(data).text == PLANTS


def test_a_text_is_not_taken_for_a_bitmap():
    assert not is_picture(b"BMI is mass over the square of height")


@pytest.mark.parametrize(
    "change",
    [
        lambda page: scans.turned(page, 90),
        lambda page: scans.turned(page, 174),
        ImageOps.invert,
        lambda page: Image.merge("LA", (Image.new("L", page.size), ImageOps.invert(page))),
        lambda page: Image.fromarray(np.asarray(page, np.uint16) * 257),
    ],
    ids=["sideways", "upside down", "chalk", "transparent", "16 bits"],
)
def test_an_awkward_picture(change):
    assert read(scans.saved(change(note(OHM)))).text == OHM


def test_a_phone_photo_with_a_shadow():
    text = read(scans.held_sideways(scans.photographed(scans.page(RU.text, width=1000)))).text
    assert "Чтобы проверить безударную гласную, подбери проверочное слово" in text


def test_chinese_has_no_spaces_or_wraps_and_english_beside_it_is_read():
    text = read(scans.saved(scans.page(f"{ZH.text}\n{PLANTS}", width=1000))).text
    assert text.startswith("运动的描述\n判断物体是运动还是静止，要先选一个参照物。")
    assert "这就是运动和静止的相对性。物体位置随时间的变化叫做机械运动" in text
    assert text.endswith(f"\n{PLANTS}")


def test_traditional_characters_are_kept():
    text = "我們學習歷史與數學，這個問題對學生來說很難。"
    assert "我們學習歷史與數學" in read(scans.saved(note(text))).text


def test_columns_are_read_in_turn():
    text = read(scans.saved(scans.page(EN.text, columns=2, width=1300))).text
    assert "then find the gradient of the tangent and the equation of the normal" in " ".join(text.split())
    assert text.index("inner function") < text.index("gradient") < text.index("stationary")


def test_a_scanned_paper_splits_into_its_questions():
    questions = split_exam(read(scans.pdf(scans.page(papers.ZH))))
    assert [each.number for each in questions] == ["一.1", "一.2", "一.3", "一.4", "一.5", "二.1", "二.2", "三.1"]


def test_a_tiff_has_pages_in_any_language():
    more = [note(""), note(OHM)]
    document = read(scans.saved(note(), "TIFF", save_all=True, append_images=more, compression="tiff_lzw"))
    assert [(each.place.number, each.text) for each in document.passages] == [("1", PLANTS), ("3", OHM)]


def test_only_the_scanned_pages_of_a_pdf_are_recognised():
    data = together(documents.pdf(EN.text), scans.pdf(note(OHM)), documents.pdf("Turn over"))
    before, after = read_document(data, "a.pdf"), read(data)
    assert (before.scans, "(2)" in before.notice, OHM in before.text) == (True, True, False)
    assert [each.text for each in after.passages] == [EN.text, OHM, "Turn over"]
    assert (after.scans, after.notice) == (False, None)


def test_a_stamp_does_not_pass_for_a_scans_text():
    data = overprinted(scans.pdf(note(OHM)), "Scanned with the school copier")
    with pytest.raises(NeedsOcrError):
        read_document(data, "a.pdf")
    assert OHM in read(data).text


def test_a_garbled_layer_gives_way_to_the_picture():
    data = overprinted(scans.pdf(note()), "\\361\\350\\353\\341\\362\\356\\352\\341 " * 8)
    with pytest.raises(NeedsOcrError, match="garbled"):
        read_document(data, "a.pdf")
    assert PLANTS in read(data).text


def test_what_is_nonsense():
    assert is_nonsense(RU.text.encode("cp1251").decode("latin-1"))
    assert is_nonsense(ZH.text.encode("gbk").decode("latin-1"))
    assert not any(map(is_nonsense, (ZH.text, RU.text, "Élève, déjà vu: 3 × 4 ÷ 2 ± 1°", "\uf0b7 one\n\uf0b7 two")))


def test_a_scan_pasted_into_word():
    document = docx.Document()
    document.add_picture(io.BytesIO(scans.saved(note(), "BMP")))
    document.save(file := io.BytesIO())
    assert read(file.getvalue()).text == PLANTS


def test_a_picture_of_nothing_gives_no_text():
    clouds = Image.fromarray(np.random.default_rng(0).integers(0, 255, (30, 40), np.uint8)).resize((400, 300))
    for data in (scans.saved(clouds), scans.saved(note("")), scans.pdf(note(""))):
        with pytest.raises(NoTextError):
            read(data)
    with pytest.raises(NoTextError, match="too small"):
        read_pictures([scans.saved(Image.new("L", (32, 32)))], ocr=False)


def test_a_damaged_picture_among_others_is_left_out():
    document = read_pictures([(whole := scans.saved(note())), whole[:200], whole[:20]], ocr=True)
    assert (document.text.strip(), "damaged" in document.notice) == (PLANTS, True)
    with pytest.raises(UnreadableError, match="damaged"):
        read(whole[:200])


def test_limits_are_refused_before_any_ocr():
    png = scans.saved(note())
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + png[24:29]
    frame = Image.new("1", (80, 80))
    for data, cause in [
        (png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:], "210 million pixels"),
        (scans.saved(frame, "TIFF", save_all=True, append_images=[frame] * ocr.MOST_PAGES), "too many scanned pages"),
        (documents.pdf(*[None] * (ocr.MOST_PAGES + 1)), "too many scanned pages"),
        (documents.pdf(None).replace(b"/Width 900 /Height 900", b"/Width 60000/Height 60000"), "210 million pixels"),
        (documents.pdf(*["a"] * 10_001), "too many pages"),
    ]:
        with pytest.raises(UnreadableError, match=cause):
            read(data)


def test_an_engine_without_its_languages_is_not_installed(monkeypatch, tmp_path):
    assert ocr.is_installed()
    (tmp_path / "eng.traineddata").touch()
    monkeypatch.setenv("TESSDATA_PREFIX", os.fspath(tmp_path))
    assert not ocr.is_installed()


SAMPLES = [scans.saved(Image.linear_gradient("L"), kind) for kind in KINDS]


@given(st.sampled_from(SAMPLES), st.integers(0, 200), st.integers(0, 50), st.binary(max_size=8))
def test_a_damaged_header_is_refused_or_waits(data, at, removed, inserted):
    with pytest.raises(UnreadableError):
        read_pictures([data[:at] + inserted + data[at + removed :]], ocr=False)


@given(st.lists(st.tuples(st.lists(st.text("ab-Z物理。", min_size=1), min_size=1), st.integers(1, 900))))
def test_joining_keeps_every_letter(rows):
    lines = [Line(1, (0, 40 * at, end, 40 * at + 30), [(x, 90) for x in words]) for at, (words, end) in enumerate(rows)]
    assert [*filter(str.isalpha, joined(lines))] == [x for line in lines for x in line.text if x.isalpha()]
