import zipfile
from contextlib import closing, suppress

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.errors import UnreadableError
from lessontag.reading.capped import CappedReader
from lessontag.reading.formats import read_document
from lessontag.reading.request import Request
from tests import documents
from tests.lessons import EN, RU, ZH

MAKERS = {
    "docx": documents.word,
    "pptx": documents.slides,
    "xlsx": documents.sheet,
    "odt": documents.opendocument,
    "rtf": documents.rtf,
    "epub": documents.epub,
    "html": documents.html,
    "md": lambda text: f"# {text}".encode(),
    "txt": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
}
SAMPLES = [(f"a.{kind}", make("One line\nAnd a second line")) for kind, make in MAKERS.items()]
SAMPLES.append(("a.pdf", documents.pdf(EN.text)))


@pytest.mark.parametrize("kind", MAKERS)
def test_each_format_gives_its_text(kind):
    text = f"{ZH.text}\n{RU.text}\n{EN.text} 2 < 3 & 5"
    assert read_document(MAKERS[kind](text), f"lesson.{kind.upper()}").text.replace("\n\n", "\n") == text


@pytest.mark.parametrize("kind", ["docx", "pptx", "xlsx", "odt", "rtf", "epub", "html"])
@pytest.mark.parametrize("name", ["lesson", "lesson.doc", "lesson.txt", "lesson.png"])
def test_content_outranks_a_wrong_name(kind, name):
    assert read_document(MAKERS[kind](RU.text), name).text.replace("\n\n", "\n") == RU.text


def test_a_pdf_is_read_by_page_and_says_which_pages_were_scans():
    document = read_document(documents.pdf(EN.text, None, f"Last page\n{EN.text}"), "a.pdf")
    assert [(each.place.number, each.text[:9]) for each in document.passages] == [
        ("1", "The chain"),
        ("3", "Last page"),
    ]
    assert "(2)" in document.notice


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RU.text, "cp1251"),
        (RU.text.replace("—", "-"), "koi8_r"),
        ("id,name\nb,Ток\na,Цепи", "utf-8"),
        (RU.text, "utf-16"),
        (ZH.text, "gbk"),
        (ZH.text, "utf-16"),
        ("判斷物體是運動還是靜止，要先選一個參照物。坐在行駛的列車裡，乘客是靜止的。", "big5"),
        ("“Café” prices – £3 each. Work out the pupil’s change from a ten pound note.", "cp1252"),
    ],
)
def test_text_as_people_save_it(text, encoding):
    assert read_document(text.encode(encoding), "a.txt").text == text


def test_a_named_encoding_is_used_and_checked():
    assert read_document("ёж".encode("cp866"), "a.txt", "cp866").text == "ёж"
    for encoding, cause in (("utf-8", "not in the encoding"), ("klingon", "no text encoding"), ("zip", "no text")):
        with pytest.raises(UnreadableError, match=cause):
            read_document("ёж".encode("cp866"), "a.txt", encoding)


def test_html_keeps_words_whole_and_blocks_apart():
    html = "<h1>Photo<b>synthesis</b></h1><p>one\n two<br>three<table><tr><td>a<td>b</table><pre>x = 1\ny = 2</pre>"
    assert read_document(html.encode(), "a.htm").text == "Photosynthesis\none two\nthree\na b\nx = 1\ny = 2"


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.pdf", "empty"),
        (b" \r\n", "a.txt", "empty"),
        (b"not a document at all", "a.pdf", "damaged"),
        (b"not a document at all", "a.docx", "damaged"),
        (documents.pdf(EN.text)[:300], "a.pdf", "damaged"),
        (documents.encrypted(), "a.odt", "encrypted"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "photo.png", "picture"),
        (bytes(range(256)) * 9, "a.bin", "unsupported"),
        (b"word " * 2_000_001, "a.txt", "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, name, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_document(data, name)


@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.integers(0, 5000), st.binary(max_size=8))
def test_a_damaged_file_gives_clean_text_or_a_refusal(sample, where, removed, inserted):
    name, data = sample
    place = int(where * len(data))
    with suppress(UnreadableError):
        text = read_document(data[:place] + inserted + data[place + removed :], name).text
        assert text.encode()
        assert "\0" not in text


def test_the_reader_outlives_a_file_that_is_past_the_memory_cap_and_its_own_death(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(600 << 20)
    (tmp_path / "small.txt").write_text("words")
    with closing(CappedReader(memory_mb=400)) as reader:
        with pytest.raises(UnreadableError, match="400 MB"):
            reader.read(Request(tmp_path / "huge.txt", "huge.txt", tmp_path), 30)
        assert reader.read(Request(tmp_path / "small.txt", "small.txt", tmp_path), 30).text == "words"
        child = psutil.Process(reader._child[0].pid)
        child.kill()
        psutil.wait_procs([child])
        assert reader.read(Request(tmp_path / "small.txt", "small.txt", tmp_path), 30).text == "words"


def test_a_zip_bomb_is_refused():
    members = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": bytes(300 << 20)}
    with pytest.raises(UnreadableError, match="too large"):
        read_document(documents.zipped(members, zipfile.ZIP_DEFLATED), "a.odt")


def test_markdown_keeps_text_that_looks_like_a_tag():
    text = "The <script> tag holds code.\n\nif a<b and c>d\n\nH<sub>2</sub>O <img src='a.png'><!-- note -->boils"
    assert read_document(text.encode(), "a.md").text == "The <script> tag holds code.\nif a<b and c>d\nH2O boils"


@pytest.mark.parametrize(("text", "charset"), [("Zażółć gęślą jaźń", "windows-1250"), ("光合成について", "shift_jis")])
def test_a_page_s_declared_encoding_is_used(text, charset):
    assert read_document(f'<meta charset="{charset}"><p>{text}'.encode(charset), "a.html").text == text
