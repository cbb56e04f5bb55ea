import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.errors import TooLargeError
from lessontag.reading.document import Document, Passage, Place
from lessontag.reading.exams.splitting import split_exam
from lessontag.reading.exams.versions import same_questions
from lessontag.reading.formats import read_document
from tests import documents, papers


def split(text, **options):
    return {question.number: question for question in split_exam(Document.of(text), **options)}


def texts(text, **options):
    return {number: question.text for number, question in split(text, **options).items()}


def test_a_chinese_paper():
    found = split(papers.ZH)
    assert list(found) == ["一.1", "一.2", "一.3", "一.4", "一.5", "二.1", "二.2", "三.1"]
    assert [number for number, question in found.items() if question.stem] == ["一.3", "一.4"]
    assert found["一.3"].stem.startswith("夏天")
    assert found["一.2"].text.startswith("2026年")
    assert found["一.2"].text.endswith("D．频率")
    assert found["三.1"].text.endswith("1.5小时。求：\n（1）前半程的平均速度；\n（2）全程的平均速度。")


def test_a_russian_paper():
    found = split(papers.RU)
    assert list(found) == ["А1", "А2", "А3", "А4", "В1", "В2"]
    assert [number for number, question in found.items() if "гемоглобин" in question.stem] == ["А3", "А4"]
    assert found["А2"].text.endswith("3) восемь")
    assert "3. кузнечик" in found["В1"].text
    assert found["В2"].text.endswith("видов.")


def test_an_english_paper_as_text_and_as_a_pdf_with_headers_and_footers():
    found = split(paper := papers.EN.replace("'", ""))
    assert list(found) == ["A.1", "A.2", "A.3", "A.4", "B.1", "B.2"]
    assert [number for number, question in found.items() if "Seven pupils" in question.stem] == ["A.3", "A.4"]
    assert "Check your solution" in found["B.1"].text
    assert found["B.2"].text.endswith("area of the circle.")
    lines = paper.splitlines()
    pages = ["\n".join(["Hillside School", *lines[at : at + 12], f"Page {at // 12 + 1} of 3"]) for at in (0, 12, 24)]
    assert split_exam(read_document(documents.pdf(*pages), "a.pdf")) == list(found.values())


def test_word_s_own_numbering():
    levels = [("chineseCountingThousand", "%1、"), ("decimal", "%2．"), ("decimal", "（%3）")]
    paper = [(0, "基础知识"), (1, "什么是惯性？"), (1, "什么是压强？"), (0, "能力提升"), (1, "一辆车行驶了2小时，求：")]
    document = read_document(papers.numbered_word(levels, [*paper, (2, "路程"), (2, "速度")]), "a.docx")
    assert [(each.number, each.text) for each in split_exam(document)] == [
        ("一.1", "什么是惯性？"),
        ("一.2", "什么是压强？"),
        ("二.1", "一辆车行驶了2小时，求：\n（1） 路程\n（2） 速度"),
    ]
    levels = [("decimal", "Задание %1."), ("russianLower", "%2)")]
    paper = [(0, "Решите уравнения:"), (1, "2x = 4"), (1, "3x = 9"), (0, "Найдите площадь круга.")]
    first, second = split_exam(read_document(papers.numbered_word(levels, paper), "a.docx"))
    assert (first.text, second.number) == ("Решите уравнения:\nа) 2x = 4\nб) 3x = 9", "2")


def test_markdown_s_own_numbering():
    paper = "# Quiz\n\n1. What is a cell?\n1. Name two organs:\n   1. of a plant\n   1. of a fish\n\n1. What is DNA?"
    found = [each.text for each in split_exam(read_document(paper.encode(), "a.md"))]
    assert found == ["What is a cell?", "Name two organs:\n(1) of a plant\n(2) of a fish", "What is DNA?"]


MARKS = [
    "{}. ",
    "{}、",
    "{}) ",
    "{}．",
    "{} ",
    "{}\t",
    "Q{} ",
    "Question {}\n",
    "Задание {}. ",
    "№ {} ",
    "B{}. ",
    "第{}题 ",
]
INSIDE = ["", "\n(1) first\n(2) second", "\nA. one\nB. two", "\n1) one\n2) two\n3) three", "\n1. one\n2. two\n3. three"]
KEYS = [
    "参考答案",
    "【答案】\n",
    "Answers",
    "ANSWER KEY",
    "Ответы:",
    "Ключ к тесту",
    "期中试卷参考答案与试题解析",
    "Mark scheme",
]


@given(st.sampled_from(MARKS), st.lists(st.sampled_from(INSIDE), min_size=3, max_size=12), st.sampled_from(KEYS))
def test_any_numbering_with_anything_inside_and_any_key(mark, insides, key):
    asked = [f"What is the speed of car {at}?{inside}" for at, inside in enumerate(insides)]
    answers = (f"{mark.format(at)}It is secret" for at in range(1, len(asked) + 1))
    paper = "\n".join(["Physics test", *(mark.format(at) + text for at, text in enumerate(asked, 1)), key, *answers])
    assert texts(paper) == {f"{'B' * mark.startswith('B')}{at}": text for at, text in enumerate(asked, 1)}


@given(st.lists(st.sampled_from([*(papers.ZH + papers.RU + papers.EN).split("\n"), "1.", "1)", "一、", "9."])))
def test_any_jumble_of_lines_gives_questions_with_text_and_different_numbers(lines):
    found = split_exam(Document.of("\n".join(lines)), split=True)
    assert len({each.number for each in found if each.text}) == len(found)


@pytest.mark.parametrize(
    ("paper", "expected"),
    [
        ("1. Why?\n2. How?\n3. When?\n1. B\n2. C\n3. A", {"1": "Why?", "2": "How?", "3": "When?"}),
        ("1. 为何？\n2. 如何？\n3. 何时？\n答案：1.B 2.C 3.A", {"1": "为何？", "2": "如何？", "3": "何时？"}),
        (
            "1. 为何？\n【答案】B\n【解析】略\n2. 如何？\n答案：C\n3. 何时？",
            {"1": "为何？", "2": "如何？", "3": "何时？"},
        ),
        ("21. Why?\n22. How?\n24. When?", {"21": "Why?", "22": "How?", "24": "When?"}),
        (
            "1. Why?\n2. How?\nHarder ones\n1. When?\n2. Who?\n3. Where?",
            {"1.1": "Why?", "1.2": "How?", "2.1": "When?", "2.2": "Who?", "2.3": "Where?"},
        ),
        (
            "Вариант 1\n1. Кто?\n2. Где?\nВариант 2\n1. Что?\n2. Как?",
            {"1.1": "Кто?", "1.2": "Где?", "2.1": "Что?", "2.2": "Как?"},
        ),
        (
            "语文试卷\n1、选择题\n1. 为何？\n2. 如何？\n二、作文（40分）\n以春天为题写一篇文章。",
            {"1": "为何？", "2": "如何？", "二": "作文（40分）\n以春天为题写一篇文章。"},
        ),
    ],
)
def test_habits(paper, expected):
    assert texts(paper) == expected


PROSE = "Plants make glucose from carbon dioxide and water, using light that chlorophyll absorbs in the leaf. " * 4
WHOLE = [
    "Testing a leaf\n1. Boil the leaf.\n2. Put it in ethanol.\n3. Add iodine.\n4. Write down what you see.",
    "Lesson plan: speed\n1. Ask: what is speed?\n2. Calculate two examples.\n3. Plenary: what did we learn?",
    "Exam revision\n1. Forces\n2. Energy\n3. Waves",
    "Contents\n1. What is life? ..... 3\n2. Cells ..... 9\n3. Genes ..... 20",
    "Biology syllabus\n1. What is a cell?\n2. How do plants feed?\n3. Why do we breathe?",
    f"Photosynthesis\n{PROSE}\n{PROSE}\nQuestions\n1. What is made?\n2. What is used?\n3. Where?",
    f"Plants\n1. What is photosynthesis?\n{PROSE}\n2. Why are leaves green?\n{PROSE}\n3. What is glucose?\n{PROSE}",
    "《密度》教案\n一、教学目标\n1. 理解密度。\n2. 会计算密度。\n二、教学过程\n1. 提问：铁比棉花重吗？\n2. 实验。",
    "解一元一次方程的步骤\n1. 去分母\n2. 去括号\n3. 移项\n4. 合并同类项",
    "Измерение плотности\n1. Взвесьте тело.\n2. Налейте воду в мензурку.\n3. Опустите тело.\n4. Вычислите плотность.",
    "Какой органоид отвечает за фотосинтез?\n1) ядро\n2) хлоропласт\n3) рибосома",
]


@pytest.mark.parametrize("text", WHOLE, ids=range(len(WHOLE)))
def test_what_is_not_clearly_an_exam_stays_whole_unless_asked(text):
    assert not split(text)
    assert len(split(text, split=True)) >= 3


def test_too_many_questions_are_refused():
    with pytest.raises(TooLargeError, match="2,000 questions"):
        split("\n".join(f"{at}. What is {at} squared?" for at in range(1, 2002)))


def test_a_question_is_the_same_after_an_edit_but_not_under_another_s_stem():
    def asked(*texts, stem="Seven pupils took a quiz"):
        return [Document((Passage(stem), Passage(text, Place("question", "1")))) for text in texts]

    car = "A car travels 120 km in 2 hours. What is its average speed?"
    before = asked("What is the mean?", car, "What is the mode?")
    assert same_questions(before, asked(car.replace("120", "150"), "What is the range?", "What is the mean?")) == {
        0: 1,
        2: 0,
    }
    assert same_questions(before, asked("What is the mean?", stem="Rainfall in March")) == {}


def test_slides_keep_their_numbers_past_an_empty_one_and_places_are_stored_exactly():
    document = read_document(documents.slides("One\n\nThree"), "a.pptx")
    assert document.passages == (Passage("One", Place("slide", "1")), Passage("Three", Place("slide", "3")))
    headed = read_document(b"Opening\n\n# Cells\nText\n\n## Genes\nMore", "a.md")
    assert [each.place for each in headed.passages] == [None, Place("section", "Cells"), Place("section", "Genes")]
    for each in (document, headed):
        assert Document.of(each.text, each.places) == each
