"""Question banks: each question is a member. They are told by their content, since names are often wrong."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from lessontag.errors import UnreadableError
from lessontag.reading.banks import aiken, blackboard, gift, sheet
from lessontag.reading.banks.moodle_xml import is_moodle_xml, moodle_questions
from lessontag.reading.banks.qti import QTI_ROOTS, qti_questions
from lessontag.reading.decoding import decode
from lessontag.reading.package import Member, Package, Room
from lessontag.reading.tables import is_spreadsheet
from lessontag.reading.xml import parse_xml, root_name

_OPENING = 1 << 16  # bytes


def read_bank(data: bytes, filename: str, encoding: str | None = None, room: Room | None = None) -> Package | None:
    """None for a file that is no bank."""
    members, notice = sheet.book_questions(data) if is_spreadsheet(data) else (_members(data, filename, encoding), None)
    if members is None:
        return None
    found, room = [], room or Room()
    for member in members:
        found.append(member)
        room.check(members=len(found))
    if not found:
        raise UnreadableError("The question bank is empty: it holds no questions.")
    # An id need be unique only in its category.
    names = Counter(member.name for member in found if member.name)
    named = (
        replace(each, name=f"{each.section or ''} > {each.name}") if names[each.name] > 1 else each for each in found
    )
    return Package(tuple(named), notice=notice)


def _members(data: bytes, filename: str, encoding: str | None) -> Iterable[Member] | None:
    root, opening = root_name(data), data[:_OPENING].replace(b"\0", b"")  # UTF-16 too
    if root == "quiz" and is_moodle_xml(opening):
        return moodle_questions(data, encoding)
    if root == "POOL" and b"<QUESTIONLIST" in opening:
        return blackboard.pool_questions(parse_xml(data, encoding))
    if root in QTI_ROOTS:
        return qti_questions(parse_xml(data, encoding))
    extension = filename.lower().rpartition(".")[2]
    is_table = extension in ("csv", "tsv")
    # Most texts fail each test of their bytes, and are not even decoded.
    readers: list[tuple[bool, Callable[[str], Iterable[Member] | None]]] = [
        (extension != "gift" and aiken.may_be_aiken(opening), aiken.aiken_questions),
        (blackboard.may_be_tabbed(opening), blackboard.tabbed_questions),
        (is_table, partial(sheet.csv_questions, is_named=True)),
        # After the stricter formats, whose questions may hold braces too.
        (gift.may_be_gift(opening), partial(gift.gift_questions, is_named=extension == "gift")),
        (not is_table and sheet.may_be_csv(opening), partial(sheet.csv_questions, is_named=False)),
    ]
    if not (likely := [read for may_be, read in readers if may_be]):
        return None
    try:
        text = decode(data, encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnreadableError:
        return None  # whoever reads the file next says why
    return next((found for read in likely if (found := read(text)) is not None), None)
