"""H5P. Its content shares one JSON file with the player's own strings, so only known or declared fields are read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lessontag.errors import UnreadableError
from lessontag.reading.banks.questions import lettered, question
from lessontag.reading.banks.wording import loose_text
from lessontag.reading.document import Document
from lessontag.reading.package import Member, Package
from lessontag.reading.packages.archive import Archive
from lessontag.reading.packages.members import below, worded
from lessontag.reading.packages.values import at, items, objects, string, words

# In the order in which they are shown, which is not the file's.
_OPENINGS = "title headline heading greeting intro introduction taskDescription question description text".split()
_CONTENT = frozenset(
    _OPENINGS
    + """questions answers answer textField wordList solutionText summary paragraphs statement statementsList clue
    sentence caption subtitle coverDescription labelText header body""".split()
)
_NOT_CONTENT = re.compile(
    r"(?i:.*(?:l10n|i10n|i18n|a11y|feedback|behaviou?r|settings|confirm|tip(?!le)|colou?r|url|link|copyright).*)"
    r"|UI|texts|labels|localize|metadata|override|endGame|endscreens|keywords|solution|alt|\w*[aA]lt(?:Text)?|file|files"
    r"|contentName|id|\w+Id|image|sources|path|credit|endScreens|startScreenOptions|placeholder\w*|adaptivity|author"
    r"|textTracks"
)
_QUESTIONS = frozenset(
    "MultiChoice TrueFalse Blanks DragText MarkTheWords DragQuestion Essay MultiMediaChoice ImageHotspotQuestion "
    "SingleChoiceSet SortParagraphs Dictation SpeakTheWords OpenEndedQuestion FreeTextQuestion AdvancedBlanks".split()
)
_WITH_GAPS = ("Blanks", "DragText", "MarkTheWords")
_GAP = re.compile(r"\*([^*\n/:\\]+)[^*\n]*\*")  # *answer/another:tip*
_DEEPEST = 100

type _Fields = tuple[frozenset[str], frozenset[str]]


def read_h5p(archive: Archive) -> Package | Document:
    """One exercise or text is a document. One that holds questions or chapters is a package of them."""
    content, about = archive.json("content/content.json"), None
    with suppress(UnreadableError):
        about = archive.json("h5p.json")
    title = words(about, "title") or None
    members = h5p_members(string(about, "mainLibrary"), content, Member("content", title), _declared(archive))
    if len(members) == 1 and members[0].name == "content" and members[0].document:
        return Document.of("\n".join(filter(None, (title, members[0].document.text))))
    return Package(tuple(members), title)


def h5p_members(library: str, content: object, whole: Member, fields: dict[str, _Fields]) -> list[Member]:
    """`whole` names the activity, and takes the text that belongs to no question or chapter."""
    parts: list[Member] = []
    text = _Reader(fields, parts, whole.section).text(_kind(library), content, 0)
    return [worded(whole, text), *parts] if text or not parts else parts


class _Reader:
    def __init__(self, fields: dict[str, _Fields], parts: list[Member], section: str | None) -> None:
        self._fields, self._parts, self._section = fields, parts, section

    def text(self, kind: str, content: object, depth: int) -> str:
        if kind == "SingleChoiceSet":  # the first answer is the right one
            for choice in items(content, "choices"):
                options = sorted(map(words, items(choice, "answers")))
                self._ask(choice, "\n".join((words(choice, "question"), *lettered(options))))
            return ""
        if kind == "Summary" and not any(items(each, "summary") for each in items(content, "summaries")):
            return ""  # every video has one, mostly with only its default heading
        if kind == "MultiChoice":
            options = [words(answer, "text") for answer in items(content, "answers")]
            return "\n".join((words(content, "question"), *lettered(options)))
        text = "\n".join(filter(None, self._lines(kind, "", content, depth)))
        return _GAP.sub(r"\1", text) if kind in _WITH_GAPS else text

    def _lines(self, kind: str, key: str, value: object, depth: int) -> Iterator[str]:
        if depth > _DEEPEST:
            raise UnreadableError(f"The H5P content is too deeply nested: the limit is {_DEEPEST} levels.")
        authors, players = self._fields.get(kind, (frozenset(), frozenset()))
        if isinstance(value, str):
            if (key in _CONTENT or key in authors) and not re.fullmatch(r"https?://\S+", value):
                yield loose_text(value.replace(",", ", ") if key == "wordList" else value)
        elif isinstance(value, list):
            for each in value:
                yield from self._lines(kind, key, each, depth + 1)
        elif string(value, "library") and at(value, "params") is not None:
            yield self._inner(value, kind == "InteractiveBook" and key in ("chapters", "chapter"), depth + 1)
        elif isinstance(value, dict) and ("goToSlide" not in value or "action" in value):
            for name in sorted(value, key=lambda name: _OPENINGS.index(name) if name in _OPENINGS else len(_OPENINGS)):
                if name not in players and not _NOT_CONTENT.fullmatch(name):
                    yield from self._lines(kind, name, value[name], depth + 1)

    def _inner(self, activity: object, is_chapter: bool, depth: int) -> str:
        kind, content = _kind(string(activity, "library")), at(activity, "params")
        if is_chapter:
            chapter = Member(string(activity, "subContentId"), _title(activity), section=self._section)
            parts: list[Member] = []
            text = _Reader(self._fields, parts, below(self._section, chapter.title)).text(kind, content, depth)
            self._parts += [worded(chapter, text), *parts]
            return ""
        if kind in ("Image", "Audio", "Link", "Shape", "GoToQuestion"):
            return ""
        text = self.text(kind, content, depth)
        if kind in _QUESTIONS:
            self._ask(activity, text)
            return ""
        return _title(activity) or "" if kind == "Video" else text

    def _ask(self, activity: object, text: str) -> None:
        if text.strip():
            member = question(text, title=_title(activity), name=string(activity, "subContentId"))
            self._parts.append(replace(member, section=self._section))


def _kind(library: str) -> str:
    """Both `H5P.Blanks 1.14` and `H5P.Blanks-1.14` are Blanks."""
    return re.split(r"[ -]\d", library)[0].removeprefix("H5P.")


def _title(activity: object) -> str | None:
    """The editor's default is "Untitled" in some language, and the name of the kind."""
    title, kind = words(activity, "metadata", "title"), string(activity, "metadata", "contentType")
    return None if title.startswith("Untitled") or (kind and title.endswith(kind)) else title or None


def _declared(archive: Archive) -> dict[str, _Fields]:
    """For each library that came along: the text fields that start empty, and those that it calls the player's."""
    found = {}
    for path in archive.entries:
        if path.partition("/")[2] == "semantics.json":
            with suppress(UnreadableError):
                fields = list(objects(archive.json(path)))
                texts = [each for each in fields if each.get("type") == "text"]
                own = (each for each in texts if not each.get("default") and each.get("widget", "html") == "html")
                authors = {string(each, "name") for each in own if not each.get("common") and "regexp" not in each}
                players = {string(each, "name") for each in fields if each.get("common")} - authors
                found[_kind(path)] = frozenset(authors), frozenset(players)
    return found
