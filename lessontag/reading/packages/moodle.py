"""A Moodle backup of a course, a section or one activity."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from lessontag.errors import UnreadableError
from lessontag.reading.banks.moodle_backup import backup_questions
from lessontag.reading.banks.wording import loose_text
from lessontag.reading.package import Member, Package
from lessontag.reading.packages.archive import Archive
from lessontag.reading.packages.members import below, worded
from lessontag.reading.packages.moodle_activities import activity_members, field, text_of
from lessontag.reading.packages.moodle_files import PoolFile, pool_files


def read_moodle(archive: Archive) -> Package:
    try:
        backup, pool = archive.xml("moodle_backup.xml"), pool_files(archive)
    except UnreadableError as error:
        archive.unpacking.spend()  # a limit keeps its own words
        raise UnreadableError(f"The Moodle backup's list of contents cannot be read. {error}") from None
    members = list(_contents(archive, backup, pool))
    files = pool.get(field(backup, "information/original_course_contextid"), [])
    loose = (each.under(archive, f"{each.area}/{each.item}", None) for each in files if each.is_material)
    members += archive.alone(loose, Member("files"))
    members += archive.alone(_questions(archive), Member("questions.xml", "Question bank"))
    course = _optional(archive, "course/course.xml")
    short, title = (
        field(course, name) or field(backup, f"information/original_course_{name}")
        for name in ("shortname", "fullname")
    )
    # As Moodle lists it: the short name is often all that names the class.
    title, about = title if title.startswith(short) else f"{short} {title}", text_of(course, "summary")
    if field(backup, "information/details/detail/type") == "activity":
        title, about = field(backup, "information/contents/activities/activity/title"), title
    return Package(tuple(members), loose_text(title), about, has_personal_data=True)


def refuse_old_moodle(_: Archive) -> Package:
    raise UnreadableError("A backup from Moodle 1.9 is unsupported. Restore it in a newer Moodle and back it up there.")


def _contents(archive: Archive, backup: Element, pool: dict[str, list[PoolFile]]) -> Iterator[Member]:
    activities = defaultdict(list)
    for activity in backup.iterfind("information/contents/activities/activity"):
        activities[field(activity, "sectionid")].append(activity)
    sections = {field(each, "sectionid"): each for each in backup.iterfind("information/contents/sections/section")}
    headings: dict[str, str | None] = {}  # by an activity's number: since 4.5 one can hold a section
    for number in dict.fromkeys((*sections, *activities)):
        listed = sections.get(number, Element("none"))
        section = _optional(archive, f"{field(listed, 'directory')}/section.xml")
        name, above = loose_text(field(section, "name")) or None, headings.get(field(listed, "parentcmid"))
        if summary := text_of(section, "summary"):
            yield worded(Member(f"section_{number}", name, section=above), summary)
        for activity in activities[number]:
            heading = headings[field(activity, "moduleid")] = below(above, name)
            title = loose_text(field(activity, "title"))
            whole = Member(field(activity, "directory").rpartition("/")[2], title, section=heading)
            yield from archive.alone(activity_members(archive, field(activity, "modulename"), whole, pool), whole)


def _questions(archive: Archive) -> Iterator[Member]:
    if "questions.xml" in archive.entries:
        with archive.open("questions.xml") as file:
            yield from backup_questions(file)


def _optional(archive: Archive, path: str) -> Element:
    with suppress(UnreadableError):
        return archive.xml(path)
    return Element("none")
