"""Banks in text and tables, and the texts that must not be taken for one."""

import re
import time

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lessontag.errors import UnreadableError
from lessontag.reading.banks import read_bank
from lessontag.reading.package import Room
from tests.workbooks import delimited, ods, xlsx

WORDS = st.lists(st.text("abcxyzжук速度 ={}~#:\\", min_size=1, max_size=8), min_size=1, max_size=4).map(
    lambda words: " ".join(f"w{'w '.join(words)}w".split())
)
QUESTIONS = st.lists(st.tuples(WORDS, st.lists(WORDS, min_size=2, max_size=5)), min_size=1, max_size=5)
TABLES = [
    [
        ["序号", "章节", "题干（必填）", "选项A", "选项B", "正确答案"],
        ["1", "运动", "速度的单位是", "米每秒", "千克", "A"],
    ],
    [
        ["№", "Тема", "Вопрос", "Вариант 1", "Вариант 2", "Ответ"],
        ["1", "Движение", "Единица скорости", "м/с", "кг", "1"],
    ],
    [["No", "Topic", "QUESTION *", "A", "B", "Correct answer"], ["1", "Motion", "The unit of speed", "m/s", "kg", "A"]],
]


def members(source, filename="bank.txt"):
    return read_bank(source if isinstance(source, bytes) else source.encode(), filename, None).members


def texts(source, filename="bank.txt"):
    return [member.error or member.document.text for member in members(source, filename)]


def shown(text, options):
    return "\n".join([text, *(f"{letter}. {option}" for letter, option in zip("ABCDE", options, strict=False))])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Which is a gas?{=neon#Yes ~%-50%iron#No ####It glows.}", "Which is a gas?\nA. neon\nB. iron"),
        ("Water {~melts =boils} at 100 °C.", "Water _____ at 100 °C.\nA. melts\nB. boils"),
        ("地球是行星。{T}", "地球是行星。"),
        ("Сколько ног у паука? {#8:0}", "Сколько ног у паука?"),
        ("Name a noble gas. {=neon =argon}", "Name a noble gas."),
        ("Describe a cell. {}", "Describe a cell."),
        ("Match.{=ice -> solid =air -> gas}", "Match.\n1) ice\n2) air\nA. gas\nB. solid"),
        (r'::x::[html]<p style\="a">Is x<sup>2</sup> &gt; 0?<img src\="@@PLUGINFILE@@/a.png"></p>{F}', "Is x^2 > 0?"),
        (r"::x::[markdown]Find **half** of \\(x\\).{#1}", r"Find half of \(x\)."),
        (r"Is \(\frac{1}{T} \neq \vec{F}\)? {=yes ~no}", "Is \\(\\frac{1}{T} \\neq \\vec{F}\\)?\nA. yes\nB. no"),
        ("Solve it.\n\n{\n=x = 2\n\n// a trap\n~x = 3\n}", "Solve it.\nA. x = 2\nB. x = 3"),
        ("I {=am ~is} and he {~am =is}.", "I _____ (am / is) and he _____ (am / is)."),
        ("Ice is {1:MC:=cold#Yes~hot} at {1:NM:=0} °C.", "Ice is _____ (cold / hot) at _____ °C."),
    ],
)
def test_each_type_of_gift_question(source, expected):
    assert texts(source) == [expected]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_gift_has_categories_ids_and_titles_and_a_bad_question_fails_alone(encoding):
    source = (
        "$CATEGORY: $course$/top/Физика/Скорость, км//ч\n\n// [id:v-1] [tag:x]\n"
        "::Путь::Какой путь пройдёт поезд?{#120}\n"
        "::Вопрос 2::Что измеряет спидометр? {=скорость ~время\n\n::В3::Скорость света постоянна.{TRUE}\n"
    )
    first, broken, last = members(source.replace("\n", "\r\n").encode(encoding))
    assert (first.name, first.title, first.section) == ("v-1", "Путь", "Физика > Скорость, км/ч")
    assert broken.error.startswith("Line 5: the answers' braces do not match")
    assert (last.name, last.title, last.document.text) == ("", None, "Скорость света постоянна.")


def test_gift_with_one_question_a_line():
    assert texts("Is ice cold?{T}\nPick a gas.{=neon ~iron}") == ["Is ice cold?", "Pick a gas.\nA. neon\nB. iron"]


def test_aiken_keeps_angle_brackets_and_a_bad_question_fails_alone():
    source = "A. Pushkin wrote\nA) poems\nB) operas\nANSWER: A\nAlone\nA. one\nANSWER: A\n\n"
    source += "Is a<b>c?\nA.yes\nB.no\nANSWER: B"
    first, broken, last = texts(source)
    assert (first, last) == ("A. Pushkin wrote\nA. poems\nB. operas", "Is a<b>c?\nA. yes\nB. no")
    assert broken.startswith("Line 5: the question needs two options")


def test_blackboards_tabbed_upload():
    source = "MC\tPick a gas.\tneon\tcorrect\tiron\tincorrect\nTF\tIce is cold.\ttrue\nXX\tWhat?"
    assert texts(source)[:2] == ["Pick a gas.\nA. neon\nB. iron", "Ice is cold."]
    assert "Line 3" in texts(source)[2]


@given(QUESTIONS)
@example([("w:{=w", ["w:w", "w}w"])])
def test_questions_come_back_as_written(questions):
    def escaped(text):
        return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text)

    gift = "\n\n".join(f"{escaped(text)} {{={' ~'.join(map(escaped, options))}}}" for text, options in questions)
    aiken = "".join(f"{shown(*each)}\nANSWER: A\n" for each in questions)
    tabbed = "\n".join(
        "\t".join(["MC", text, *(f"{each}\tcorrect" for each in options)]) for text, options in questions
    )
    table = delimited([["Question", *"ABCDE"], *([text, *options] for text, options in questions)])
    for source, name in ((gift.encode(), "a.gift"), (aiken.encode(), "a"), (tabbed.encode(), "a"), (table, "a.csv")):
        found = read_bank(source, name, "utf-8").members
        assert [member.document.text for member in found] == [shown(*each) for each in questions]


PIECES = "{|}|=|~|#|::|\\|\n|\n\n|->|%50%|//|$CATEGORY:|[html]|[markdown]|"
PIECES += '<p>|<math>|T|a|A) |B) |ANSWER: A|MC\t|\t|,|"|Question'


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=40), st.sampled_from(["a.gift", "a.csv"]))
def test_any_text_gives_members_nothing_or_a_named_error(pieces, name):
    try:
        bank = read_bank("".join(pieces).encode(), name, "utf-8")
    except UnreadableError:
        return
    assert bank is None or all(bool(member.document) != bool(member.error) for member in bank.members)


@pytest.mark.parametrize("rows", TABLES)
@pytest.mark.parametrize("save", [xlsx, ods, delimited, lambda rows: delimited(rows, ";", "utf-16")])
def test_a_table_has_a_question_a_row(rows, save):
    header, row = rows
    (member,) = members(save([["Bank"], [], header, [], row, header]), "export")
    assert (member.document.text, member.section, member.name) == (shown(row[2], row[3:5]), row[1], "")


def test_sheets_stems_ids_and_other_layouts_of_options():
    bank = read_bank(
        xlsx(
            [["Fill in one question a row."]],
            力学=[
                ["题目", "选项", None, "答案"],
                [None, "A", "B"],
                ["力的单位", "牛", "米", "A"],
                [None, "焦耳", "瓦"],
            ],
            Gases=[
                ["ID", "Passage", "Question", "Correct answer", "Wrong answer 1"],
                ["gas-1", "Neon glows.", "What glows?", "neon", "iron"],
            ],
            Ток=[["Вопрос", "Варианты ответов"], ["Единица тока", "ампер|вольт"]],
        ),
        "bank.xlsx",
        None,
    )
    force, broken, gas, current = bank.members
    assert (force.section, force.document.text) == ("力学", "力的单位\nA. 牛\nB. 米")
    assert broken.error == "Row 4 of “力学” has options but no question."
    assert [passage.text for passage in gas.document.passages] == ["Neon glows.", "What glows?\nA. iron\nB. neon"]
    assert (gas.name, current.document.text) == ("gas-1", "Единица тока\nA. ампер\nB. вольт")
    assert bank.notice == "Sheets with no table of questions were left out: “Sheet”."


def test_a_long_table_is_read_to_its_end_with_its_options_in_order():
    rows = [["B", "Question", "A"], *(["no", f"Is it\nodd?\n{number}", "yes"] for number in range(300))]
    assert texts(delimited(rows), "bank.csv") == [f"Is it\nodd?\n{number}\nA. yes\nB. no" for number in range(300)]


def test_an_ambiguous_table_names_its_row():
    with pytest.raises(UnreadableError, match="Row 2 has more cells than the header"):
        members("Question,A,B\nIf x is 1, what is y?,1,2", "bank.csv")


@pytest.mark.parametrize(
    "source",
    [
        "def empty():\n    return {}\n\nseen = {}\n",
        "int main() {}\n\nvoid run() {\n#ifdef X\n}\n",
        r"求 $\vec{F}$ 的大小：\uline{~~~~}，单位 $\mathrm{~m}$。",
        "GIFT is a format.\n\nHere is a question:\n\nIs ice cold?{T}\n\nTry it yourself.",
        "Physics test\n1. What is speed?\nA) a rate\nB) a force\nANSWER: A\n2. And mass?\nA) kg\nB) m\nANSWER: A",
        "1. What is speed?\nA) a rate\nB) a force\nAnswer: A",
        "Question,Marks,A,B\n1,5,12,3\n2a,4,10,5\nQ3,2,1,1",
        "Student,Question,Answer\nAnn,What is speed?,A rate",
        "序号,题目,指导教师\n1,论鲁迅的小说,王老师",
        "Дата;Тема;Задание\n1.09;Скорость;Решите задачу 5",
        "id,parent_id,name\n1,,What is speed?",
        "key,text\nhello,How are you?",
        "<quiz><question>What is speed?</question></quiz>",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_other_texts_are_no_banks(source, name):
    assert read_bank(source.encode(), name, None) is None


def test_reading_stops_at_the_limit_of_members():
    started = time.process_time()
    with pytest.raises(UnreadableError, match="too many members"):
        read_bank(b"Is ice cold?{T}\n\n" * 500_000, "bank.txt", "utf-8", Room(members=10))
    assert time.process_time() - started < 2


@pytest.mark.parametrize("form", ["{}、", "{}．", "{}）", "（{}）", "{}："])
def test_aiken_options_as_they_are_typed_in_chinese(form):
    source = f"速度的单位是\n{form.format('A')}米每秒\n{form.format('B')}千克\nANSWER: A\n"
    assert texts(source) == ["速度的单位是\nA. 米每秒\nB. 千克"]


def test_a_template_s_advice_in_its_headings_is_ignored():
    header = ["", "Question - max 120 characters", "Answer 1 - max 75 characters", "Answer 2 - max 75 characters"]
    header += ["Time limit (sec) – 5, 10, 20", "Correct answer(s) - choose at least one"]
    rows = [["Quiz template"], header, ["1", "The unit of speed", "m/s", "kg", "20", "1"], ["2"]]
    assert texts(xlsx(rows), "quiz.xlsx") == ["The unit of speed\nA. m/s\nB. kg"]
