import io
import json
from xml.etree.ElementTree import parse

from hypothesis import given
from hypothesis import strategies as st

from lessontag.reading.document import tidy
from lessontag.tagging.labelled.analyses import write_analyses
from lessontag.tagging.records import Record, read_records
from tests import documents
from tests.lessons import RU, ZH
from tests.running import environment, lessontag

TEXTS = st.text("aя速 .<&>]\"'\n\t", max_size=20).map(tidy)


def test_the_analysis_shows_sentences_lemmas_and_features():
    write_analyses([Record("q", "Кошки спят. Кошка спит 3.5 часа!", subject="biology")], file := io.BytesIO())
    (analysis,) = parse(io.BytesIO(file.getvalue())).getroot()
    assert (analysis.get("language"), analysis.find("labels").attrib) == ("ru", {"subject": "biology"})
    first, second = analysis.find("sentences")
    assert [(word.text, word.get("lemma")) for word in first] == [("кошки", "кошка"), ("спят", "спать")]
    assert second.get("text") == "Кошка спит 3.5 часа!"
    assert [(lemma.text, lemma.get("count")) for lemma in analysis.find("lemmas")][:2] == [
        ("кошка", "2"),
        ("спать", "2"),
    ]
    assert analysis.find("features/feature[@name='exclamations']").get("value") == "0.5"


@given(
    record=st.builds(
        Record,
        id=st.integers() | TEXTS,
        text=TEXTS,
        title=TEXTS.map(lambda title: title or None),
        age_min=st.none() | st.integers(0, 18),
        weight=st.floats(0, 9),
        points=st.none() | st.lists(TEXTS).map(tuple),
    )
)
def test_any_record_comes_back_from_its_analysis(tmp_path_factory, record):
    with (path := tmp_path_factory.getbasetemp() / "any.xml").open("wb") as file:
        write_analyses([record], file)
    assert read_records(path) == [record]


def test_tag_gives_an_analysis_the_labels_of_its_original(tmp_path):
    env, output = environment(tmp_path / "home"), tmp_path / "analysis.xml"
    inputs = [tmp_path / "урок 11 класс.docx", tmp_path / "r.jsonl"]
    inputs[0].write_bytes(documents.word(RU.text))
    inputs[1].write_text(json.dumps({"id": 7, "title": "七年级", "text": ZH.text, "subject": "history"}))
    (tmp_path / "bad.docx").write_bytes(b"damaged")
    done = lessontag(env, "analyse", *inputs, tmp_path / "bad.docx", "--output", output, check=False)
    assert (done.returncode, "bad.docx: The file is damaged" in done.stderr) == (1, True)
    tagged = lessontag(env, "tag", "--json", *inputs, output).stdout.splitlines()
    assert (tagged[:2], json.loads(tagged[2])["age"]["min"]) == (tagged[2:], 17)
    assert lessontag(env, "analyse", tmp_path / "bad.docx", "-o", output, check=False).returncode == 1
    assert [record.subject for record in read_records(output)] == [None, "history"]
