"""One activity of a Moodle backup. Its XML also holds what students did, so each element that is read is named here."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from lessontag.errors import UnreadableError
from lessontag.reading.banks.questions import question
from lessontag.reading.banks.wording import formatted_text
from lessontag.reading.package import Member
from lessontag.reading.packages.archive import Archive, parse_json
from lessontag.reading.packages.h5p import h5p_members
from lessontag.reading.packages.members import below, kind_of, worded
from lessontag.reading.packages.moodle_files import PoolFile
from lessontag.reading.xml import stream_xml

# Besides `name` and `intro`: the path to each element, and its fields.
_TEXTS = {
    "page": (".", "content"),
    "assign": (".", "activity"),
    "workshop": (".", "instructauthors instructreviewers conclusion"),
    "choice": ("options/option", "text"),
    "feedback": ("items/item", "name"),
    "glossary": ("entries/entry[teacherentry='1']", "concept definition"),
}
# Dropped as they are parsed, since they can be most of a backup. Nothing depends on this list for privacy.
_BULKY = "attempt submission discussion post completed record message subwiki sco_track track response rating".split()
_PACKAGES = ("mod_scorm/package", "mod_imscp/backup", "mod_h5pactivity/package")
_ONLY_WITH_TEXT = ("label", "qbank", "subsection", "book", "lesson", "folder")
_LESSON_PAGE, _LESSON_CHOICE, _LESSON_JUMPS = "20", "3", ("21", "30", "31")


def field(element: Element, path: str) -> str:
    return "" if (text := element.findtext(path, "").strip()) == "$@NULL@$" else text


def text_of(element: Element, name: str) -> str:
    return formatted_text(field(element, name), field(element, f"{name}format"))


def activity_members(archive: Archive, kind: str, whole: Member, pool: dict[str, list[PoolFile]]) -> Iterator[Member]:
    """`whole` is named after the activity's folder, which holds its number in the course."""
    with archive.open(f"activities/{whole.name}/{kind}.xml") as file:
        parsed = [(found, around[0]) for found, around in stream_xml(file, (*_BULKY, kind)) if len(around) == 1]
    if not parsed:
        raise UnreadableError("The activity is damaged in the backup.")
    activity, files = parsed[0][0], pool.get(parsed[0][1].get("contextid", ""), [])
    path, names = _TEXTS.get(kind, (".", ""))
    texts = [text_of(each, name) for each in activity.iterfind(path) for name in names.split()]
    text = "\n".join(filter(None, dict.fromkeys((text_of(activity, "intro"), *texts))))
    inside = below(whole.section, None if kind == "label" else whole.title)
    if main := _main_file(kind, files):
        yield main.member(archive, replace(whole, filename=main.path.rpartition("/")[2], description=text))
        files = [
            each for each in files if each != main and kind == "resource" and kind_of(each.path) in ("page", "document")
        ]
    elif kind == "hvp":
        content = parse_json(field(activity, "json_content"))
        for member in h5p_members(field(activity, "machine_name"), content, replace(whole, description=text), {}):
            yield member if member.name == whole.name else replace(member, name=f"{whole.name}/{member.name}")
    elif text or kind not in _ONLY_WITH_TEXT:
        yield worded(replace(whole, title=None) if kind == "label" else whole, text)
    yield from _pages(activity, whole.name, inside)
    for each in files:
        is_unpacked_site = kind in ("scorm", "imscp") and kind_of(each.path) not in ("page", "document")
        # A page with pictures and no words is a scan or a photo of the lesson.
        if (each.is_material and not is_unpacked_site) or (kind == "page" and not any(texts)):
            yield each.under(archive, f"{whole.name}/{each.area}/{each.item}".replace(f"mod_{kind}/", ""), inside)


def _main_file(kind: str, files: list[PoolFile]) -> PoolFile | None:
    """The file that is the activity. An IMS package keeps its older revisions too."""
    if kind == "resource":
        return max(
            (each for each in files if each.area == "mod_resource/content"), key=lambda each: each.is_main, default=None
        )
    return max((each for each in files if each.area in _PACKAGES), key=lambda each: each.item.zfill(12), default=None)


def _pages(activity: Element, name: str, section: str | None) -> Iterator[Member]:
    if activity.tag == "book":
        for chapter in sorted(activity.iterfind("chapters/chapter"), key=lambda each: field(each, "pagenum").zfill(12)):
            member = Member(f"{name}/{chapter.get('id')}", field(chapter, "title"), section=section)
            yield worded(member, text_of(chapter, "content"))
    elif activity.tag == "lesson":
        for page in activity.iterfind("pages/page"):
            key, title, kind = f"{name}/{page.get('id')}", field(page, "title"), field(page, "qtype")
            if kind == _LESSON_PAGE:
                yield worded(Member(key, title, section=section), text_of(page, "contents"))
            elif kind not in _LESSON_JUMPS:
                options = (
                    text_of(each, "answer_text") for each in page.iterfind("answers/answer") if kind == _LESSON_CHOICE
                )
                yield question(text_of(page, "contents"), options, title=title, name=key, section=section)
