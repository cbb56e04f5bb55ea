"""Banks in XML, and the parser under them."""

import io
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.errors import UnreadableError
from lessontag.reading.banks import read_bank
from lessontag.reading.banks.moodle_backup import backup_questions
from lessontag.reading.banks.qti import qti_questions
from lessontag.reading.banks.wording import html_text
from lessontag.reading.xml import parse_xml, stream_xml

WORDS = st.text("abжук速度 <>&\"'", max_size=20).map(lambda text: " ".join(f"w {text} w".split()))
HALF = "<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><mi>x</mi></msqrt></mfrac>"


def texts(members):
    return [member.error or member.document.text for member in members]


def bank(source):
    return read_bank(source.encode(), "export.dat", "utf-8").members


def moodle(kind, html, rest=""):
    text = f'<text>{escape(html)}</text><file name="a.png" encoding="base64">iVBORw0KGgo=</file>'
    return f'<question type="{kind}"><questiontext format="html">{text}</questiontext>{rest}</question>'


def material(html):
    return f'<material><mattext texttype="text/html">{escape(html)}</mattext></material>'


def choice(labels, prompt=""):
    labels = "".join(f"<response_label>{material(label)}</response_label>" for label in labels)
    return f"<response_lid>{material(prompt)}<render_choice>{labels}</render_choice></response_lid>"


def item(body, kind=""):
    field = (
        f"<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{kind}</fieldentry></qtimetadatafield>"
    )
    return (
        f'<item ident="g{kind}" title="Question"><itemmetadata><qtimetadata>{field}</qtimetadata></itemmetadata>'
        f"<presentation>{body}</presentation><itemfeedback>{material('Well done')}</itemfeedback></item>"
    )


def saved(number, kind, text, rest="", parent=0):
    return (
        f'<question id="{number}"><parent>{parent}</parent><name>Q{number}</name><qtype>{kind}</qtype>'
        f"<questiontext>{escape(text)}</questiontext><questiontextformat>1</questiontextformat><stamp>s{number}</stamp>"
        f"<plugin_qtype_{kind}_question>{rest}</plugin_qtype_{kind}_question></question>"
    )


def backup(content):
    own = f'<question_category id="3"><name>Gases</name><parent>2</parent>{content}</question_category>'
    above = '<question_category id="2"><name>Default for Chemistry</name><parent>3</parent></question_category>'
    return list(backup_questions(io.BytesIO(f"<question_categories>{own}{above}</question_categories>".encode())))


@pytest.mark.parametrize(
    ("encoding", "word"), [("GBK", "速度"), ("Big5", "速度"), ("windows-1251", "ток"), ("UTF-16", "ток")]
)
def test_xml_is_read_in_its_declared_encoding(encoding, word):
    data = f'\n<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE a SYSTEM "a.dtd"><a><b>{word}&nbsp;\x0b</b></a>'
    assert parse_xml(data.encode(encoding)).findtext("b") == f"{word}\xa0 "
    ((element, (root,)),) = stream_xml(io.BytesIO(data.encode(encoding)), ["b"])
    assert (element.text.strip(), len(root)) == (word, 0)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>', "outside the file"),
        ('<!DOCTYPE a [<!ENTITY e "x"><!ENTITY f "&e;&e;">]><a>&f;</a>', "long or nested"),
        ("<a>" * 100_000, "too deeply nested"),
        ("<a><b></a>", "mismatched tag: line 1"),
        ('<?xml version="1.0" encoding="zlib"?><a/>', "encoding"),
        ("", "no element found"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_xml_is_refused(source, message):
    for read in (parse_xml, lambda data: list(stream_xml(io.BytesIO(data), ["b"]))):
        with pytest.raises(UnreadableError, match=message):
            read(source.encode())


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"Find <math><semantics>{HALF}<annotation>tex</annotation></semantics></math>.", "Find (a+1)/√x."),
        ("«math»«msup»«mi»x«/mi»«mn»2«/mn»«/msup»«/math»", "x^2"),
        ('Is <img class="equation_image" alt="LaTeX: a&lt;b"> so?', r"Is \(a<b\) so?"),
        ("H<sub>2</sub>O on the 4<sup>th</sup>, 10<sup>n+1</sup>", "H2O on the 4th, 10^(n+1)"),
        ('Listen <audio><source src="x">No player</audio><a href="x">@@PLUGINFILE@@/a.mp3</a>', "Listen"),
        ('<img src="data:image/png;base64,AAAA" alt="a.png">Look', "Look"),
    ],
)
def test_formulas_are_text_and_embedded_files_are_not(html, expected):
    assert html_text(html) == expected


def test_moodle_xml():
    answer = "<answer><text>neon</text><feedback><text>Well done</text></feedback></answer>"
    questions = [
        '<question type="category"><category><text>$course$/top/Matter/Gases</text></category></question>',
        moodle("multichoice", "<p>Pick a gas.</p>", f"<name><text>Noble</text></name><idnumber>g1</idnumber>{answer}"),
        moodle("shortanswer", "Name a gas.", answer),
        moodle("random", "1"),
        moodle("essay", '<img src="@@PLUGINFILE@@/a.png">'),
        moodle("cloze", r"Air is {1:MCV:%100%a gas#Yes~a \}solid} of {2:SA:=nitrogen}."),
        moodle("matching", "Match.", f"<subquestion><text>Ne</text>{answer}</subquestion>"),
        moodle("gapselect", "[[1]] glows.", "<selectoption><text>neon</text></selectoption>"),
        moodle("stack", "<p>Factor {@p@}.[[jsxgraph]]let a;[[/jsxgraph]]</p><p>[[input:a]] [[validation:a]]</p>"),
        moodle("description", "Read this."),
    ]
    found = bank(f"<quiz>{''.join(questions)}</quiz>")
    assert texts(found) == [
        "Pick a gas.\nA. neon",
        "Name a gas.",
        "The question has no text. It may be only a picture or a recording.",
        "Air is _____ (a gas / a }solid) of _____.",
        "Match.\n1) Ne\nA. neon",
        "_____ glows.\nA. neon",
        "Factor p.",
        "Read this.",
    ]
    assert (found[0].name, found[0].title, found[0].section) == ("g1", "Noble", "Matter > Gases")
    assert [member.is_question for member in found[-2:]] == [True, False]


def test_a_bank_that_is_cut_short_or_empty_is_refused_whole():
    with pytest.raises(UnreadableError, match="damaged"):
        bank(f"<quiz>{moodle('essay', 'Why?')}<question")
    with pytest.raises(UnreadableError, match="empty"):
        bank("<quiz></quiz>")


def test_an_old_backup_joins_a_cloze_question_and_leaves_out_placeholders():
    questions = (
        saved(1, "multichoice", "{1:MC:=gas~solid}", parent=2)
        + saved(2, "multianswer", "Neon is a {#1}.", "<multianswer><sequence>1</sequence></multianswer>")
        + saved(3, "random", "0")
    )
    (member,) = backup(f"<questions>{questions}</questions>")
    assert (member.name, member.section) == ("s2", "Chemistry > Gases")
    assert member.document.text == "Neon is a _____ (gas / solid)."


def test_a_new_backup_gives_each_entrys_latest_version():
    def entry(number, *versions):
        inner = "".join(
            f"<question_versions><version>{version}</version><status>{status}</status>"
            f"<questions>{saved(version, 'essay', f'Draft {version}')}</questions></question_versions>"
            for version, status in versions
        )
        return f'<question_bank_entry id="{number}"><question_version>{inner}</question_version></question_bank_entry>'

    (member,) = backup(entry(7, (9, "ready"), (10, "ready"), (2, "ready")) + entry(8, (1, "hidden")))
    assert (member.name, member.document.text) == ("entry 7", "Draft 10")


def test_qti_1_with_a_shared_stem_and_canvas_types():
    items = [
        item(material("Neon is a [state].") + choice(["gas", "solid"], "state"), "multiple_dropdowns_question"),
        item(material("Match.") + choice(["gas", "solid"], "neon") + choice(["gas", "solid"], "iron")),
        item(material("Neon glows.") + choice(["True", "False"]), "true_false_question"),
    ]
    stem = f"<presentation_material>{material('Read about matter.')}</presentation_material>"
    section = f'<assessment title="Matter"><section title="Group 1">{stem}{"".join(items)}</section></assessment>'
    found = bank(f'<questestinterop xmlns="urn:qti">{section}</questestinterop>')
    assert [member.document.passages[1].text for member in found] == [
        "Neon is a _____ (gas / solid).",
        "Match.\n1) neon\n2) iron\nA. gas\nB. solid",
        "Neon glows.",
    ]
    assert {(each.document.passages[0].text, each.section, each.title) for each in found} == {
        ("Read about matter.", "Matter", None)
    }


def test_qti_3_shows_what_the_candidate_sees():
    (member,) = bank(
        '<qti-assessment-item identifier="half" title="Roots"><qti-item-body>'
        '<qti-rubric-block view="scorer">Give one mark.</qti-rubric-block>'
        f"<p>Let y be <math>{HALF}</math> and x be <qti-text-entry-interaction/></p>"
        "<qti-choice-interaction><qti-prompt>Is y real?</qti-prompt><qti-simple-choice>yes"
        "<qti-feedback-inline>Right</qti-feedback-inline></qti-simple-choice></qti-choice-interaction>"
        "</qti-item-body></qti-assessment-item>"
    )
    assert (member.name, member.title) == ("half", "Roots")
    assert member.document.text == "Let y be (a+1)/√x and x be _____\nIs y real?\nA. yes"


def test_the_deepest_item_that_parses_is_read():
    nested = f"{'<div>' * 195}Why?{'</div>' * 195}"
    assert texts(bank(f"<assessmentItem><itemBody>{nested}</itemBody></assessmentItem>")) == ["Why?"]


@given(WORDS, WORDS)
def test_every_format_gives_the_same_question(text, option):
    html, label = escape(text), escape(option)
    interaction = f"<choiceInteraction><prompt>{html}</prompt><simpleChoice>{label}</simpleChoice></choiceInteraction>"
    answer = f"<answer><answertext>{escape(label)}</answertext><answerformat>1</answerformat></answer>"
    pooled = f"<BODY><TEXT>{escape(f'<p>{html}</p>')}</TEXT></BODY><ANSWER><TEXT>{escape(label)}</TEXT></ANSWER>"
    found = [
        *bank(f"<quiz>{moodle('multichoice', html, f'<answer><text>{escape(label)}</text></answer>')}</quiz>"),
        *bank(f"<POOL><QUESTIONLIST/><QUESTION_MULTIPLECHOICE>{pooled}</QUESTION_MULTIPLECHOICE></POOL>"),
        *bank(f"<assessmentItem><itemBody>{interaction}</itemBody></assessmentItem>"),
        *qti_questions(parse_xml(item(material(html) + choice([label])).encode(), "utf-8")),
        *backup(f"<questions>{saved(1, 'multichoice', html, answer)}</questions>"),
    ]
    assert texts(found) == [f"{text}\nA. {option}"] * 5


def test_canvas_new_quizzes_name_their_gaps_by_id():
    def blank(name, kind, *labels):
        given = "".join(
            f'<response_label answer_type="{kind}"><material><mattext>{each}</mattext></material></response_label>'
            for each in labels
        )
        prompt = f"<material><mattext>{labels[0]}</mattext></material>"
        return f'<response_lid ident="response_{name}">{prompt}<render_choice>{given}</render_choice></response_lid>'

    source = (
        "<questestinterop><item><itemmetadata><qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>"
        "fill_in_multiple_blanks_question</fieldentry></qtimetadatafield></itemmetadata><presentation><material>"
        "<mattext>Ice [6885-90bc] at [7c01-8e76] degrees [sic].</mattext></material>"
        f"{blank('6885-90bc', 'dropdown', 'boils', 'melts')}{blank('7c01-8e76', 'openEntry', '0')}"
        "</presentation></item></questestinterop>"
    )
    [member] = read_bank(source.encode(), "quiz.xml").members
    assert member.document.text == "Ice _____ (boils / melts) at _____ degrees [sic]."
