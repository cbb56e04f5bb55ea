"""The columns of a curriculum table, under the names that teachers give them."""

import re
import unicodedata
from dataclasses import replace

from lessontag.ages import AgeRange
from lessontag.curriculum.grades import read_grade, read_years
from lessontag.curriculum.names import read_name
from lessontag.curriculum.subjects import subject_id
from lessontag.curriculum.tree import Point
from lessontag.errors import InvalidError
from lessontag.language.folding import fold
from lessontag.reading.tables import Row

_NAMES = {
    "id": "code 编号 编码 код",
    "parent_id": "parent parentid 父级编号 上级编号 родитель",
    "name": "名称 название наименование",
    "aliases": "alias synonyms 别名 同义词 синонимы",
    "terms": "keywords 关键词 术语 термины ключевые_слова",
    "requires": "prerequisite prerequisites depends_on 前置知识点 前置知识 先修知识点 требует",
    "subject": "subjects subject_name 学科名称 学科 所属学科 科目 предмет учебный_предмет дисциплина",
    "age": "ages age_range age_group 年龄 年龄段 适用年龄 возраст возраст_лет",
    "age_min": "min_age age_from 最小年龄 возраст_от",
    "age_max": "max_age age_to 最大年龄 возраст_до",
    "stage": "学段 ступень уровень_образования",
    "book": "册 册别 册次",
}
_BY_NAME = {name: column for column, names in _NAMES.items() for name in (column, *names.split())}
_LEVEL = re.compile(
    r"(sub_?)?(chapter|section|unit|module|strand|topic|lesson)s?|(knowledge_)?points?|level_?\d+"
    r"|[章节]|章节|小节|单元|模块|主题|课题|考点|([一二三四五六\d]级)?知识点"
    r"|глава|(под)?раздел|параграф|модуль|(под)?тема(_урока|_занятия)?|урок|пункт|понятие|элемент_содержания|уровень_?\d+"
)
_GRADE = re.compile(r"(grade|year|class)(e?s|_?level|_?group)?|key_?stage|ks|(适用)?年级|классы?|параллель")
_REMARK = re.compile(r"\(.*\)|\[.*\]|【.*】")
_NAME_OF = re.compile(r"(.+?)_?(?:name|title|名称|标题)|(?:название|наименование)_([^_]+)(?:_урока|_программы)?")
_NOMINATIVE = {"главы": "глава", "раздела": "раздел", "темы": "тема", "урока": "урок", "модуля": "модуль"}
_BLANKS = frozenset("- -- – — / n/a 无 нет".split())
_NARROWEST = re.compile("(knowledge_)?points?|知识点|考点|понятие")
_ABOVE_CHAPTER = frozenset("unit module strand 单元 模块 раздел модуль".split())


def column_name(heading: str) -> str:
    """Without a remark in brackets or a required column's star. "Chapter title" and 章名称 end in `_name`."""
    name = re.sub(r"[\W_]+", "_", _REMARK.sub("", fold(heading[:100]))).strip("_")
    if name in _BY_NAME:
        return _BY_NAME[name]
    if found := _NAME_OF.fullmatch(name):
        name = _NOMINATIVE.get(found[1] or found[2], found[1] or found[2]) + "_name"
    # Any other heading stays as it is, so that "Hours (plan)" and "Hours (done)" are two columns.
    return name if _LEVEL.fullmatch(name.removesuffix("_name")) or _GRADE.fullmatch(name) else heading


def level_columns(columns: list[str]) -> list[str]:
    """Widest first. Chapter and Point are the ends; words such as Topic have no fixed place, so keep theirs."""
    # Beside "Unit name", "Unit" holds a number.
    levels = {column: column.removesuffix("_name") for column in columns if f"{column}_name" not in columns}

    def rank(column: str) -> float:
        if number := re.search(r"\d+|[一二三四五六]", level := levels[column]):
            return 0.1 * int(unicodedata.numeric(number[0][0]))
        return -1 if level in ("chapter", "章", "глава") else 1 if _NARROWEST.fullmatch(level) else 0

    found = [column for column, level in levels.items() if _LEVEL.fullmatch(level)]
    # A unit or a module may hold chapters, so beside one the columns stand as they are.
    return found if _ABOVE_CHAPTER.intersection(map(levels.get, found)) else sorted(found, key=rank)


def is_about_a_point(row: Row) -> bool:
    return any(map(row.cells.get, ("id", "aliases", "terms", "requires")))


def stated_subject(row: Row) -> str | None:
    """初中物理 and "Физика 8 класс" name a subject too."""
    return (read_name(cell).subject or subject_id(cell)) if (cell := _cell(row, "subject")) else None


def stated_grade(row: Row, language: str | None) -> AgeRange | None:
    """The ages of the row's grade, or of its stage or book. `language` chooses the school system for "Grade 8"."""
    for column in row.cells:
        if _GRADE.fullmatch(column) and (cell := _cell(row, column)) and (ages := read_grade(cell, column, language)):
            return ages
    names = (read_name(_cell(row, column)) for column in ("book", "stage", "subject"))
    return next((name.ages for name in names if name.ages), None)


def has_english_grade(columns: list[str]) -> bool:
    return any(column.isascii() and _GRADE.fullmatch(column) for column in columns)


def with_details(point: Point, row: Row, subject: str | None, grade: AgeRange | None) -> Point:
    """The point with the aliases, terms and ages that a row gives it. Years come before a grade."""
    youngest, oldest, ages = (
        read_years(cell) if (cell := _cell(row, column)) else None for column in ("age_min", "age_max", "age")
    )
    if oldest and not youngest:
        raise InvalidError("age_max is given without age_min.")
    ages = AgeRange(youngest.min, oldest.max if oldest else None) if youngest else ages or grade
    return replace(
        point,
        aliases=listed("|".join((*point.aliases, row.cells.get("aliases", "")))),
        terms=listed("|".join((*point.terms, row.cells.get("terms", "")))),
        subject=subject or point.subject,
        ages=ages_of_both(point.ages, ages) if point.ages and ages else ages or point.ages,
    )


def listed(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, cell.replace("｜", "|").split("|")))))


def _cell(row: Row, column: str) -> str:
    return "" if (cell := row.cells.get(column, "")).lower() in _BLANKS else cell


def ages_of_both(first: AgeRange, second: AgeRange) -> AgeRange:
    """Of a point that is taught in two grades."""
    return AgeRange(min(first.min, second.min), first.max and second.max and max(first.max, second.max))
