"""A spreadsheet or a CSV file with one question a row."""

import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from lessontag.errors import InvalidError, TooLargeError, UnreadableError
from lessontag.reading.banks.questions import failed, lettered, question
from lessontag.reading.banks.wording import loose_text
from lessontag.reading.columns import bare_heading, column_kind, option_line
from lessontag.reading.exams import habits
from lessontag.reading.package import MOST_MEMBERS, Member
from lessontag.reading.tables import Row, Table, find_tables

_SAMPLE, _OPENING, _LONGEST_HEADING, _HEADER_WITHIN = 100, 16_000, 100, 30
# A line of short cells, with no space after a separator as prose has.
_MAY_BE = re.compile(rb"(?:[^,;\t]{0,150}+[,;\t](?! ))++[^,;\t]{0,150}+")
_SPELLING = str.maketrans(
    "ё題選項試問內幹標確號編節識點單類別級難姓學績參備課塊稱", "е题选项试问内干标确号编节识点单类别级难姓学绩参备课块称"
)
# These come before the kinds that a labelled table has too.
_KINDS = {
    "answer": r"(?:(?:correct|right|model)_)?(?:answers?|option|choice)(?<!^option)(?<!^choice)(?:_key)?"
    r"|correct"
    r"|(?:正确|参考|标准)?答案|正确选项|(?:номер_)?(?:(?:правильн|верн)\w+_)?ответ[аы]?"
    r"|(?:правильн|верн)\w+(?:_вариант\w*)?",
    "wrong": r"(?:(?:wrong|incorrect)(?:_answer)?|distractor|не(?:правильн|верн)\w+?(?:_ответ|_вариант)?|дистрактор"
    r"|错误(?:答案|选项)|干扰项)_?\d?",
    "type": "(?:question|item)_?type|题型|(?:题目|试题)类型|тип_(?:вопроса|задания)",
    "title": "question_(?:name|title)|(?:题目|试题)(?:名称|标题)|название_(?:вопроса|задания)",
    "stem": "passage|stimulus|(?:阅读)?材料|(?:公共|大题)题干|(?:общий|исходный)_текст",
    "date": r"date|deadline|日期|дата(?:_по_\w+|_проведения)?|срок\w*",
    # A register, a plan or a sheet of results.
    "other": r"(?:student|pupil|learner|respondent)\w*|(?:sur|last_?|first_?)name|e_?mail\w*|hours|week|due\w*"
    r"|(?:学生)?姓名|学号|考号|课时|周次"
    r"|ф_?и_?о\w*|фамилия\w*|учени(?:к|ца)|учащийся|студент|\w*час(?:ы|ов)|\w*урока(?<!тема_урока)",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}
_ASKING = re.compile("question|task|problem|stem|prompt|exercise|题|задани|вопрос|задач|услови")
_DEFAULT_SHEET = re.compile(r"(?:sheet|лист|工作表|table|таблица)\s*\d*", re.IGNORECASE)
_SERIAL = re.compile(r"\D{0,2}\d{1,4}")
_NUMBERED = re.compile(r"(?:q|question|task|вопрос|задание|задача|第|№)?[\s\d.()]*[a-zа-я题]?[.)%]?", re.IGNORECASE)
# A template's advice after a heading, as in Kahoot's "Question - max 120 characters".
_ADVICE = re.compile(
    r"(?:_(?:max\w{0,4}|up_to|не_более|до|макс\w{0,4})_\d|_(?:choose|select|выберите)_|_?(?:最多|不超过)\d).*"
)
_SIGNS = ("option", "answer", "wrong", "type")

type _Cells = defaultdict[str | None, list[tuple[str, str]]]


def may_be_csv(opening: bytes) -> bool:
    return any(map(_MAY_BE.fullmatch, opening[:_OPENING].splitlines()[:_HEADER_WITHIN]))


def csv_questions(text: str, is_named: bool = False) -> Iterator[Member] | None:
    # Its opening tells a table that is no bank, or one that is past the limit, without reading it all.
    for count in (2 * _SAMPLE, 2 * MOST_MEMBERS):
        if len(lines := text.split("\n", count)) > count:
            with suppress(InvalidError):  # the cut may fall inside a quote
                if not (tables := _banks("\n".join(lines[:-1]).encode(errors="replace"))):
                    return None
                if len(tables[0].rows) > MOST_MEMBERS and len(members := list(_members(tables))) > MOST_MEMBERS:
                    return iter(members)
    try:
        tables = _banks(text.encode(errors="replace"))
    except InvalidError as error:
        # A text that merely quotes a table is no table, and neither is one whose fault comes before any header.
        if is_named and any(
            _is_header(re.split("[,;\t]", line)) for line in text[:_OPENING].split("\n")[:_HEADER_WITHIN]
        ):
            raise UnreadableError(f"The table of questions cannot be read. {error}") from None
        return None
    return _members(tables) if tables else None


def book_questions(data: bytes) -> tuple[Iterator[Member] | None, str | None]:
    """With a notice that names the sheets that are left out."""
    from python_calamine import CalamineWorkbook

    try:
        tables = _banks(data)
    except InvalidError, TooLargeError:
        return None, None  # whoever reads the file next says why
    if not tables:
        return None, None
    book, read = CalamineWorkbook.from_filelike(io.BytesIO(data)), {table.sheet for table in tables}
    others = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names if name not in read)
    left = [f"“{other.name}”" for other in others if other.height]
    return _members(tables), f"Sheets with no table of questions were left out: {', '.join(left)}." if left else None


@lru_cache(maxsize=4096)
def _column(heading: str) -> tuple[str | None, str]:
    bare = bare_heading(unicodedata.normalize("NFKC", heading[:_LONGEST_HEADING]).casefold().translate(_SPELLING))
    bare = _ADVICE.sub("", bare)
    kind = next((kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(bare)), None) or column_kind(bare)
    return kind, bare


def _is_header(headings: Sequence[str]) -> bool:
    columns = [_column(heading) for heading in headings if heading] if len(headings) > 1 else []
    kinds = [kind for kind, _ in columns]
    if "text" not in kinds or "other" in kinds or len(columns) < 2:
        return False
    is_keyed = "answer" in kinds or "type" in kinds or kinds.count("option") > 1
    return is_keyed or ("date" not in kinds and any(kind == "text" and _ASKING.search(bare) for kind, bare in columns))


def _banks(data: bytes) -> list[Table]:
    return [table for table in find_tables(data, _is_header, encoding="utf-8", prose=True) if _has_questions(table)]


def _has_questions(table: Table) -> bool:
    """A sheet of marks has a Question column too, but of numbers; and 题目 is also the title of an essay."""
    worded, asking = 0, 0
    rows = [cells for row in table.rows[:_SAMPLE] if (cells := _cells(row))["text"]]
    for cells in rows:
        text = " ".join(cell for _, cell in cells["text"])
        if not _NUMBERED.fullmatch(text):
            worded += 1
            asking += bool(any(cells[kind] for kind in _SIGNS) or habits.ASKS.search(text[:2000]))
    return bool(asking) and 2 * worded >= len(rows) and 2 * asking >= worded


def _cells(row: Row) -> _Cells:
    cells: _Cells = defaultdict(list)
    kind, bare = None, ""
    for heading, cell in row.pairs:
        if heading or kind != "option":  # one heading may be merged across all the options
            kind, bare = _column(heading)
        if cell:
            cells[kind].append((bare, cell))
    return cells


def _members(tables: Sequence[Table]) -> Iterator[Member]:
    for table in tables:
        sheet = table.sheet if len(tables) > 1 and not _DEFAULT_SHEET.fullmatch(table.sheet or "") else None
        for row in table.rows:
            cells = _cells(row)
            if all(_column(cell)[1] == bare for bare, cell in cells["text"]) and cells["text"]:
                continue  # the header again, on a new page
            path = [cell for kind in ("level", "point") for _, cell in cells[kind]]
            path = path or [cell for bare, cell in cells["label"] if bare in ("category", "类别", "分类", "категория")]
            section = " > ".join(dict.fromkeys(filter(None, (sheet, *path))))
            if cells["text"]:
                yield _question(cells, section)
            elif any(
                len(cell) > 1 or not cell.isalpha() for _, cell in cells["option"]
            ):  # or they are a header's letters
                where = f" of “{table.sheet}”" * (len(tables) > 1)
                yield failed(
                    f"Row {row.number}{where} has options but no question.", title=f"Row {row.number}", section=section
                )


def _option_order(option: tuple[str, str]) -> str:
    return re.sub("[一二三四五六]", "", option[0])  # these are not coded in their order


def _question(cells: _Cells, section: str) -> Member:
    given = [(bare, loose_text(cell)) for bare, cell in sorted(cells["option"], key=_option_order)]
    options = [option_line(bare, cell) for bare, cell in given]
    if cells["wrong"]:
        options = sorted(loose_text(cell) for _, cell in cells["answer"][:1] + cells["wrong"])
    elif len(given) == 1 and options[0] == given[0][1]:  # all in one cell
        options = re.split(r"\s*[\n|]\s*", options[0])
    text = "\n".join(loose_text(cell) for _, cell in cells["text"])
    name, title, stem = (cells[kind][0][1] if cells[kind] else "" for kind in ("id", "title", "stem"))
    return question(
        "\n".join((text, *(lettered(options) if len(options) > 1 else options))),
        title=title,
        name=None if _SERIAL.fullmatch(name) else name,  # a row's number is another question's after a sort
        section=section,
        stem=loose_text(stem),
    )
