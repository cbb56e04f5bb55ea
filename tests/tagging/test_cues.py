import pytest

from lessontag.language.cues import find_cue, heading_cue

STATED = {
    "八年级物理上册": "13-14",
    "８年級數學": "13-14",
    "高一化学必修一": "15-16",
    "高中二年级期末": "16-17",
    "初三英语": "14-15",
    "初中一年级": "12-13",
    "小学三年级语文": "8-9",
    "七至九年级": "12-15",
    "人教版八上物理": "13-14",
    "2026年中考数学": "14-15",
    "高考真题": "15-18",
    "大学一年级高等数学": "18+",
    "幼儿园教案": "3-6",
    "Физика. 8 класс": "14-15",
    "для 5–6 классов": "11-13",
    "7 «Б» класс": "13-14",
    "алгебра_9кл": "15-16",
    "в третьем классе": "9-10",
    "Подготовка к ЕГЭ": "16-18",
    "ОГЭ-2027": "15-16",
    "Лекции, 2 курс": "18+",
    "Year 9 forces": "13-14",
    "year7_cells": "11-12",
    "Y8 Science": "12-13",
    "Years 5 and 6": "9-11",
    "KS3 history": "11-14",
    "Key Stage 1": "5-7",
    "Grade 5 fractions": "10-11",
    "3rd-grade reading": "8-9",
    "GCSE Biology": "14-16",
    "GCSE revision, grade 9 questions": "14-15",
    "Ages 7-11": "7-11",
    "高2025届物理": "15-18",
    "初2025级物理": "12-15",
    "大一高数": "18+",
    "师范生实习反思：二年级数学": "18+",
    "成人扫盲识字课本": "18+",
    "10-А класс": "16-17",
    "X класс": "16-17",
    "Физика-10": "16-17",
    "для десятиклассников": "16-17",
    "fizika_10_klass": "16-17",
    "ВПР 11": "17-18",
    "Эссе студентки: мой урок во 2 классе": "18+",
    "year11physics": "15-16",
    "Year 1 A-level physics": "16-18",
    "AS Physics": "16-18",
    "A level Biology": "16-18",
    "Lower Sixth": "16-18",
    "Year 2 BEng": "18+",
    "GCSE grade 4 questions": "14-16",
    "Adult literacy Entry 1": "18+",
}
NOT_STATED = [
    "提高一下计算能力",
    "正月初一",
    "期中考试",
    "2019年级别",
    "七上八下",
    "Вещества 3 класса опасности",
    "Класс млекопитающие",
    "The year 1066",
    "Year 2 of the war",
    "Chapter 8",
    "高1000米的山",
    "Aiming for Grade 4",
    "ABRSM Grade 1 piano",
    "As history shows",
    "Grade 15 steel",
    "A level surface",
    "y2 - y1",
    "Возрастная категория 12+",
    "Year 3 or Year 11",
]


@pytest.mark.parametrize(("line", "ages"), STATED.items())
def test_a_stated_class_becomes_years(line, ages):
    cue = find_cue(line)
    assert (str(cue.ages), cue.words in line) == (ages, True)


@pytest.mark.parametrize("line", NOT_STATED)
def test_a_cue_is_not_just_any_number(line):
    assert find_cue(line) is None


@pytest.mark.parametrize(
    "text",
    [
        "A teacher asked the pupils in her Grade 5 class about their pets.",
        "某校八年级有学生300人，求男生的人数。",
        "某校对八年级学生进行调查,结果如下表",
        "В 5 классе учатся 30 человек. Сколько из них девочек?",
        "В 5 классе 30 учеников.\nСколько девочек?",
        "One\nTwo\nThree\nFour\nFive\nYear 9",
    ],
)
def test_a_class_in_a_sentence_or_far_down_is_not_a_cue(text):
    assert heading_cue(text) is None
