"""The columns of a curriculum table, under the names that teachers give them."""

import re
import unicodedata
from dataclasses import replace

from lessontag.ages import AgeRange, parse_range
from lessontag.curriculum.subjects import subject_id
from lessontag.curriculum.tree import Point
from lessontag.errors import InvalidError
from lessontag.reading.tables import Row

_NAMES = {
    "id": "code 编号 编码 код",
    "parent_id": "parent parentid 父级编号 上级编号 родитель",
    "name": "名称 название",
    "aliases": "alias synonyms 别名 同义词 синонимы",
    "terms": "keywords 关键词 术语 термины ключевые_слова",
    "requires": "prerequisite prerequisites depends_on 前置知识点 前置知识 先修知识点 требует",
    "subject": "学科 科目 предмет",
    "age": "ages age_range 年龄 возраст",
}
_BY_NAME = {name: column for column, names in _NAMES.items() for name in names.split()}
_LEVEL = re.compile(
    r"(sub_?)?(chapter|section|unit|module|strand|topic|lesson)s?|(knowledge_)?points?|level_?\d+"
    r"|[章节]|章节|小节|单元|模块|主题|课题|考点|([一二三四五六\d]级)?知识点"
    r"|глава|(под)?раздел|параграф|модуль|(под)?тема(_урока|_занятия)?|урок|пункт|понятие|элемент_содержания|уровень_?\d+"
)
_YEARS_WORD = re.compile("岁|лет|года?|years?( old)?")
_NARROWEST = re.compile("(knowledge_)?points?|知识点|考点|понятие")
_ABOVE_CHAPTER = frozenset("unit module strand 单元 模块 раздел модуль".split())


def column_name(heading: str) -> str:
    return _BY_NAME.get(heading, heading)


def level_columns(columns: list[str]) -> list[str]:
    """Widest first. Chapter and Point are the ends; words such as Topic have no fixed place, so keep theirs."""

    def rank(column: str) -> float:
        if number := re.search(r"\d+|[一二三四五六]", column):
            return 0.1 * int(unicodedata.numeric(number[0][0]))
        return -1 if column in ("chapter", "章", "глава") else 1 if _NARROWEST.fullmatch(column) else 0

    found = [column for column in columns if _LEVEL.fullmatch(column)]
    # A unit or a module may hold chapters, so beside one the columns stand as they are.
    return found if _ABOVE_CHAPTER.intersection(found) else sorted(found, key=rank)


def with_details(point: Point, row: Row) -> Point:
    """The point with the aliases, terms, subject and ages that a row gives it."""
    cell = row.cells.get
    youngest, oldest = _years(cell("age_min", "")), _years(cell("age_max", ""))
    if youngest is None and oldest is not None:
        raise InvalidError("age_max is given without age_min.")
    ages = parse_range(_YEARS_WORD.sub("", row.cells["age"]).replace("to", "-")) if cell("age") else point.ages
    return replace(
        point,
        aliases=listed("|".join((*point.aliases, cell("aliases", "")))),
        terms=listed("|".join((*point.terms, cell("terms", "")))),
        subject=subject_id(cell("subject", "")) or point.subject,
        ages=ages if youngest is None else AgeRange(youngest, oldest),
    )


def listed(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, cell.replace("｜", "|").split("|")))))


def _years(cell: str) -> int | None:
    if not cell:
        return None
    if found := re.fullmatch(r"(\d{1,3})(?:[.,]0+)?", cell):
        return int(found[1])
    raise InvalidError(f"'{cell}' is not an age in whole years.")
