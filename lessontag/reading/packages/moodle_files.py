"""The teachers' files in a Moodle backup. Students' files lie in the same pool, under other areas."""

import re
from collections import defaultdict
from dataclasses import dataclass

from lessontag.reading.package import Member
from lessontag.reading.packages.archive import Archive
from lessontag.reading.packages.members import below, kind_of
from lessontag.reading.xml import stream_xml

# Files that are handed out as they are, and those that a text shows or links to. No other area is ever read.
_HANDED_OUT = frozenset(
    """mod_resource/content mod_folder/content mod_assign/introattachment mod_lesson/mediafile mod_scorm/package
    mod_imscp/backup mod_h5pactivity/package contentbank/public""".split()
)
_IN_TEXT = frozenset(
    """mod_page/content mod_book/chapter mod_lesson/page_contents mod_assign/activityattachment mod_scorm/content
    mod_imscp/content mod_workshop/instructauthors mod_workshop/instructreviewers course/section course/summary
    course/overviewfiles course/legacy""".split()
)
_INTRO = re.compile(r"mod_\w+/intro")
_OLD_USER_DATA = ("/moddata/", "/backupdata/")  # Moodle 1.9 kept them among the course's files


@dataclass(frozen=True)
class PoolFile:
    area: str
    item: str
    path: str
    hash: str
    is_main: bool

    @property
    def is_material(self) -> bool:
        """Not a picture that illustrates a text, nor a part of a player."""
        return self.area in _HANDED_OUT or kind_of(self.path) not in ("picture", "player")

    def member(self, archive: Archive, member: Member) -> Member:
        return archive.file(f"files/{self.hash[:2]}/{self.hash}", member)

    def under(self, archive: Archive, name: str, section: str | None) -> Member:
        *folders, filename = self.path.split("/")
        return self.member(archive, Member(name + self.path, filename=filename, section=below(section, *folders)))


def pool_files(archive: Archive) -> dict[str, list[PoolFile]]:
    """By the context, which is an activity or the course."""
    found = defaultdict(list)
    if "files.xml" in archive.entries:
        with archive.open("files.xml") as file:
            for element, _ in stream_xml(file, ("file",)):
                given = defaultdict(str, {child.tag: child.text or "" for child in element})
                area, path = f"{given['component']}/{given['filearea']}", given["filepath"] + given["filename"]
                is_allowed = area in _HANDED_OUT or area in _IN_TEXT or _INTRO.fullmatch(area)
                if is_allowed and not given["filename"].startswith(".") and not path.startswith(_OLD_USER_DATA):
                    is_main = given["sortorder"] == "1"
                    found[given["contextid"]].append(
                        PoolFile(area, given["itemid"], path, given["contenthash"], is_main)
                    )
    return found
