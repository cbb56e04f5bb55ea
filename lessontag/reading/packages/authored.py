"""Courses from authoring tools, whose pages are only a player: the words are in data files, which are never run."""

import base64
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from lessontag.errors import UnreadableError
from lessontag.reading.banks.questions import question
from lessontag.reading.banks.wording import html_text, loose_text
from lessontag.reading.document import Document, Passage, Place
from lessontag.reading.package import Member
from lessontag.reading.packages.archive import Archive, parse_json
from lessontag.reading.packages.containers import MOST_PARSED_MB, damage
from lessontag.reading.packages.members import worded
from lessontag.reading.packages.values import at, items, objects, string, words

_PACKED = re.compile(r"""["'](e[yNJ][A-Za-z0-9+/]{40,}={0,2})["']""")  # JSON in base64, deflated or not
_PROVIDED = re.compile(r"globalProvideData\(\s*'\w+'\s*,\s*'(.*)'\s*\)", re.DOTALL)
_SHAPE = re.compile(r"[\w -]{1,30} \d+|.*\.(?:png|jpe?g|gif|svg|emf|wmf)|[\W\d]*|%[\w.$]+%", re.IGNORECASE)
_ONLY_MENU = "Only its menu and notes were read: Storyline 1 and 2 draw their slides. Publish it with a newer version."
_RISE_TEXT = ("heading", "title", "paragraph", "description", "caption", "matchTitle")
_RISE_SKIPPED = frozenset(("media", "settings", "background", "metadata"))


def authored_members(archive: Archive, titles: dict[str, str | None]) -> dict[str, list[Member]]:
    """By each folder that a known tool published. `titles` has those of the folders that the manifest lists."""
    found: dict[str, list[Member]] = {}
    for pattern, reader in _TOOLS.items():
        for match in filter(None, map(re.compile(f"(.*/|){pattern}").fullmatch, archive.entries)):
            if (top := match[1]) not in found:
                whole = Member(f"{top}course", titles.get(top) or titles.get(""))
                if members := archive.alone(reader(archive, top, match[0], whole), whole):
                    found[top] = members
    return found


def _unpacked(script: str) -> Iterator[object]:
    for found in _PACKED.finditer(script):
        with damage("The course's data is damaged. Publish it again."):
            data = base64.b64decode(found[1] + "==")
            yield parse_json(
                data if data[0] == ord("{") else zlib.decompressobj().decompress(data, MOST_PARSED_MB << 20)
            )


def _script(archive: Archive, path: str) -> str:
    return archive.read(path).decode(errors="replace")  # these tools write only UTF-8


def _slides(whole: Member, slides: list[list[str]]) -> Iterator[Member]:
    """A deck is one member, as it is in PowerPoint. A line on most of its slides is a menu or a footer."""
    slides = [list(dict.fromkeys(filter(None, "\n".join(slide).split("\n")))) for slide in slides]
    counts = Counter(line for slide in slides for line in slide)
    texts = ["\n".join(line for line in slide if counts[line] <= max(3, len(slides) / 3)) for slide in slides]
    if any(texts):
        passages = (Passage(text, Place("slide", str(number))) for number, text in enumerate(texts, 1))
        yield replace(whole, document=Document(tuple(passages)))


def _rise(archive: Archive, _top: str, path: str, _: Member) -> Iterator[Member]:
    for data in _unpacked(_script(archive, path)):
        section = None
        for lesson in items(data, "course", "lessons"):
            member = Member(string(lesson, "id"), words(lesson, "title"), section=section)
            if at(lesson, "type") == "section":
                section = member.title
                continue
            lines, questions = [words(lesson, "description")], []
            for block in objects(at(lesson, "items"), _RISE_SKIPPED | {"answers"}):
                if answers := items(block, "answers"):
                    options = (words(answer, "title") for answer in answers if block.get("type") != "FILL_IN_THE_BLANK")
                    name = string(block, "id")
                    questions.append(question(words(block, "title"), options, name=name, section=member.title))
                elif "completeHint" not in block:  # that is a button
                    lines += [text for key in _RISE_TEXT if (text := words(block, key)) != "Heading"]
            yield from (worded(member, *lines), *questions)


def _storyline(archive: Archive, top: str, path: str, whole: Member) -> Iterator[Member]:
    def provided(path: str) -> object:
        if not (found := _PROVIDED.search(_script(archive, path))):
            raise UnreadableError("The course's data is damaged. Publish it again.")
        return parse_json(re.sub(r"\\([\\'\"])", r"\1", found[1]))

    course = provided(path)
    listed = dict.fromkeys(top + string(each, "html5url") for each in objects(course) if string(each, "html5url"))
    slides = [provided(each) for each in listed if each in archive.entries]
    yield from _slides(whole, [[words(slide, "title"), *_storyline_texts(slide)] for slide in slides])


def _storyline_texts(slide: object) -> Iterator[str]:
    """A shape's description is the text that it shows, or else the shape's name."""
    for shape in objects(slide, frozenset(("states",))):
        if shape.get("accType") in ("text", "radio", "checkbox"):
            text = loose_text(string(shape, "data", "vectorData", "altText"))
            if not _SHAPE.fullmatch(text):
                yield text


def _old_storyline(archive: Archive, _top: str, path: str, whole: Member) -> Iterator[Member]:
    frame = archive.xml(path)
    lines = [each.get("displaytext", "") for each in frame.iter("slidelink")]
    lines += [each.text or "" for each in frame.iter("slidetranscript")]
    if text := "\n".join(filter(None, map(loose_text, lines))):
        yield replace(whole, document=Document.of(text, notice=_ONLY_MENU))


def _ispring(archive: Archive, top: str, _: str, whole: Member) -> Iterator[Member]:
    """A slide has a title `t`, text `x`, notes `n`, and a source `s` that may be a quiz."""
    if f"{top}index.html" not in archive.entries:
        return
    for data in _unpacked(_script(archive, f"{top}index.html")):
        slides = items(data, "s")
        yield from _slides(whole, [[words(slide, key) for key in "txn"] for slide in slides])
        sources = dict.fromkeys(top + string(slide, "s") for slide in slides)
        quizzes = (_script(archive, each) for each in sources if "data/quiz" in each and each in archive.entries)
        for quiz in (data, *(quiz for script in quizzes for quiz in _unpacked(script))):
            for asked in (each for group in items(quiz, "d", "sl", "g") for each in items(group, "S")):
                options = (html_text(string(choice, "t", "a")) for choice in items(asked, "C", "chs"))
                if text := html_text(string(asked, "D", "a") or string(asked, "D", "h")):
                    yield question(text, options, name=string(asked, "i"), section=whole.title)


def _adapt(archive: Archive, _top: str, path: str, _: Member) -> Iterator[Member]:
    """Pages hold articles, which hold blocks, which hold components."""
    folder = path.removesuffix("components.json")
    pages = {string(each, "_id"): each for each in items(archive.json(f"{folder}contentObjects.json"))}
    owners = {name: name for name in pages}
    lines = {name: [words(each, "body")] for name, each in pages.items()}
    for level in ("articles", "blocks", "components"):
        for each in items(archive.json(f"{folder}{level}.json")):
            if owner := owners.get(string(each, "_parentId")):
                owners[string(each, "_id")] = owner
                lines[owner] += [words(each, "displayTitle"), words(each, "body")]
                lines[owner] += [
                    words(item, key) for item in items(each, "_items") for key in ("title", "text", "body")
                ]
    for name, each in pages.items():
        yield worded(Member(name, words(each, "title")), *lines[name])


# The file that marks each tool's output.
_TOOLS: dict[str, Callable[[Archive, str, str, Member], Iterator[Member]]] = {
    r"(?:scorm)?content/(?:index\.html|locales/[\w-]+\.js)": _rise,
    r"html5/data/js/data\.js": _storyline,
    r"story_content/frame\.xml": _old_storyline,
    r"data/player\.js": _ispring,
    r"course/[\w-]+/components\.json": _adapt,
}
