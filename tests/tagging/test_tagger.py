import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.ages import AgeRange
from lessontag.curriculum.importing import read_curriculum
from lessontag.curriculum.shelf import Shelf
from lessontag.language.analysis import analyse
from lessontag.reading.document import tidy
from lessontag.tagging.age.bands import BANDS, spread
from lessontag.tagging.age.model import COLUMNS, readings
from lessontag.tagging.age.style import style
from lessontag.tagging.context import Context
from lessontag.tagging.modelfile import SHIPPED, load_models
from tests.lessons import EN, GERMAN, LESSONS, MOTION_CSV, RU, ZH

STORY = "The little duck went to the pond. She saw a frog. Hop, hop, went the frog. Quack, said the duck. They had fun."


def applied(labels):
    return [label for label in (labels.subject, labels.age, *labels.points) if label and label.status == "applied"]


def shelf_with(table):
    return Shelf([read_curriculum(table.encode(), "own")])


@pytest.mark.parametrize(
    "text",
    [
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore.",
        "eggs\nmilk\nflour\nsugar\nbananas\nrice\nchicken\nonions",
        "Купить: молоко, хлеб, яйца, сахар, картошка 2 кг, масло, стиральный порошок",
        "牛奶 鸡蛋 面包 苹果 酱油 白菜 猪肉 大米",
        "Name Term Mark\n" + "\n".join(f"Pupil {n} {37 + n} {91 - n}" for n in range(30)),
        "cell energy force",
        "光合作用 叶绿体 细胞",
        GERMAN,
        "Die Photosynthese findet im Blatt statt.",
        "Résoudre les équations suivantes et tracer la courbe",
        "asdf qwer zxcv uiop hjkl vbnm tyui ghjk",
        "Year 8 timetable\nMonday: Maths, English, Biology, PE\nTuesday: History, French, Chemistry, Art",
        "Привет! Как дела? Я завтра приеду к тебе вечером, жди меня дома.",
    ],
)
def test_what_teaches_nothing_gets_nothing_applied(tag, text):
    assert applied(tag(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        "现在完成时由have或has加过去分词构成。例如：I have lived here for ten years. She has finished her homework.",
        "Время Present Perfect образуется так: have + третья форма глагола. I have lived here. She has finished.",
    ],
)
def test_an_english_lesson_explained_in_another_language_is_english(tag, text):
    assert (tag(text).subject.id, tag(text).subject.status) == ("english", "applied")


def test_traditional_characters_give_the_same_labels_with_their_own_evidence(tag):
    from opencc import OpenCC

    labels = tag(OpenCC("s2t").convert(ZH.text))
    assert (labels.subject.id, labels.age.ages) == (ZH.subject, tag(ZH.text).age.ages)
    assert "參照物" in labels.points[0].evidence


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.language)
def test_length_does_not_decide_the_age(tag, lesson):
    assert abs(tag(f"{lesson.text}\n" * 200).age.ages.middle - tag(lesson.text).age.ages.middle) <= 1


def test_a_long_document_is_judged_on_all_its_parts(tag):
    preface = "The king signed the treaty after the battle, and the empire fell in the next century. " * 50
    assert tag(preface).subject.id == "history"
    assert tag(preface + f"{EN.text}\n" * 60).subject.id == EN.subject


@pytest.mark.parametrize("where", ["title", "filename", "course", "heading"])
def test_a_stated_class_sets_the_age_wherever_it_stands(tag, where):
    stated = {"filename": "урок_3_класс.docx"}.get(where, "Русский язык, 3 класс")
    age = (tag(f"{stated}\n{RU.text}") if where == "heading" else tag(RU.text, **{where: stated})).age
    assert (age.ages, age.status, age.evidence[0].replace("_", " ")) == (AgeRange(9, 10), "applied", "3 класс")


def test_a_resource_s_own_class_outranks_its_course_s(tag):
    assert tag(ZH.text, title="九年级复习", course="七年级物理").age.ages == AgeRange(14, 15)


def test_a_course_s_ages_do_not_make_a_primer_an_adult_s_text(tag):
    assert tag(RU.text, course_ages=AgeRange(18, None)).age.audience == "children"
    assert tag(STORY).age.max <= 8


@pytest.mark.parametrize(
    "text",
    [
        "Teaching reading in Grade 2\nThis dissertation examines the empirical evidence on phonological interventions. "
        "Drawing on a meta-analysis of randomised trials, it argues that effect sizes depend on implementation.",
        "Методика обучения чтению во 2 классе\nАктуальность исследования обусловлена необходимостью формирования "
        "учебных действий. Объект исследования — процесс обучения. Гипотеза исследования проверена экспериментом.",
        "小学二年级识字教学策略研究\n本文基于建构主义理论，采用问卷调查法与访谈法进行实证分析。研究表明，效能感与学习动机显著相关。",
    ],
    ids=["en", "ru", "zh"],
)
def test_a_university_essay_about_grade_2_is_for_adults(tag, text):
    assert tag(text).age.audience == "adult"


def test_evidence_comes_from_contributions_that_add_up_to_the_scores():
    models, analysis = load_models(SHIPPED / "en.npz"), analyse(EN.text)
    vectors = list(map(models.vocabulary.vector, models.vocabulary.counting.parts(analysis)))
    found = readings(models.age.table, vectors)
    guess = models.age.guess(found, style(analysis))
    through_words = found.values @ models.age.weights[:COLUMNS] @ (spread(guess.ages) - 1 / BANDS)
    assert models.age.contributions(found, guess).sum() == pytest.approx(through_words, abs=1e-3)

    subject = models.subject.guess(vectors)
    assert subject.contributions.sum() + models.subject.bias[0] == pytest.approx(subject.signs[2], abs=1e-3)


def test_a_school_s_curriculum_replaces_the_built_in_one_for_its_subject_only(tag):
    shelf = shelf_with(MOTION_CSV)
    assert {point.curriculum for point in tag(ZH.text, shelf).points} == {"own"}
    assert {point.curriculum for point in tag(EN.text, shelf).points} == {"england-mathematics"}
    english = "Ohm's law says that the current through a resistor is the potential difference over its resistance."
    assert {point.curriculum for point in tag(english, shelf).points} == {"england-physics"}


def test_a_curriculum_of_a_subject_of_the_school_s_own_still_gives_points(tag):
    points = tag(ZH.text, shelf_with(MOTION_CSV.replace("physics", "科学"))).points
    assert "own:p3" in [point.reference for point in points if point.status == "applied"]


def test_names_match_in_any_form_side_by_side_and_not_inside_longer_ones(tag):
    names = ["Cell", "Cell membrane", "Nucleus", "Socialisation", "закон Ома", "力", "速度", "平均速度"]
    shelf = shelf_with("id,parent_id,name\n" + "".join(f"{number},,{name}\n" for number, name in enumerate(names)))

    def found(text):
        return {point.name for point in tag(text, shelf, curriculum="own").points if point.status == "applied"}

    assert found("These are excellent social cell membranes, nuclei and more.") == {"Cell membrane", "Nucleus"}
    assert found("По закону Ома найдите силу тока.") == {"закон Ома"}
    assert found("他努力求出了汽车的平均速度。") == {"平均速度"}


@given(st.lists(st.sampled_from(f"{EN.text} {RU.text} {ZH.text} = 1066".split()) | st.text(max_size=5), max_size=40))
def test_any_text_gives_well_formed_labels(tag, pieces):
    labels = tag(tidy(" ".join(pieces)))
    assert (labels.subject is None) == (labels.age is None) == (labels.language not in ("zh", "ru", "en"))
    assert all(0 <= label.confidence < 1 for label in (labels.subject, labels.age, *labels.points) if label)
    assert [point.confidence for point in labels.points] == sorted((p.confidence for p in labels.points), reverse=True)


def test_a_school_s_point_is_found_without_being_named_and_a_broad_name_is_not_enough(tag):
    names = ["Cells", "Animal cells", "Osmosis", "Photosynthesis", "Respiration", "Inheritance"]
    shelf = shelf_with("id,parent_id,name\n" + "".join(f"{number},,{name}\n" for number, name in enumerate(names)))
    text = (
        "Green leaves use sunlight, water and carbon dioxide to make glucose. Chlorophyll in their cells takes light."
    )
    points = tag(text, shelf, curriculum="own").points
    assert (points[0].name, "Chlorophyll" in points[0].evidence) == ("Photosynthesis", True)
    assert "Cells" not in [point.name for point in points if point.status == "applied"]


def test_a_text_gets_the_same_labels_alone_and_among_others(tag, tagger):
    texts = [ZH.text, GERMAN, EN.text, "", RU.text] * 15
    together = [labels for _, labels in tagger.tag(((text, Context()) for text in texts), Shelf())]
    assert together == [tag(text) for text in texts]
