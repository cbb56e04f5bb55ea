"""What every reader's result goes through: its text is tidied, and checked against the limits."""

from collections import Counter
from dataclasses import replace

from lessontag.errors import NoTextError, UnreadableError
from lessontag.reading.document import MOST_CHARACTERS, Document, tidy
from lessontag.reading.exams.versions import fingerprints
from lessontag.reading.package import LONGEST_DESCRIPTION, Member, Package, Room

_LONGEST_LINE, _LONGEST_NAME = 500, 600


def finished_document(document: Document) -> Document:
    if sum(len(passage.text) for passage in document.passages) > MOST_CHARACTERS:
        raise UnreadableError(f"The file's text is too large: the limit is {MOST_CHARACTERS:,} characters.")
    passages = tuple(replace(passage, text=text) for passage in document.passages if (text := tidy(passage.text)))
    if not passages:
        raise NoTextError("The file is empty: it holds no text.")
    return replace(document, passages=passages)


def finished_package(package: Package, room: Room) -> Package:
    """Each member gets a name of its own."""
    room.check(members=len(package.members))
    seen: Counter[str] = Counter()
    members = []
    for member in filter(None, map(_finished_member, package.members)):
        name = tidy(member.name)[-_LONGEST_NAME:] or fingerprints([member.document or Document(())])[0]
        seen[name] += 1
        members.append(replace(member, name=name if seen[name] == 1 else f"{name}\n{seen[name]}"))
    if not (members or package.title):
        raise UnreadableError("The package is empty: it holds no pages, files or questions.")
    return replace(package, members=tuple(members), title=_line(package.title), description=_text(package.description))


def _finished_member(member: Member) -> Member | None:
    lines = {name: _line(getattr(member, name)) for name in ("title", "filename", "section", "error")}
    member = replace(member, description=_text(member.description), **lines)  # type: ignore[arg-type]
    if member.document is None:
        return member
    try:
        return replace(member, document=finished_document(member.document))
    except NoTextError:
        return replace(member, document=Document.of("")) if member.title else None
    except UnreadableError as error:
        return replace(member, document=None, error=str(error))


def _line(text: str | None) -> str | None:
    return " ".join(tidy(text or "").split())[:_LONGEST_LINE] or None


def _text(text: str | None) -> str | None:
    return tidy(text or "")[:LONGEST_DESCRIPTION] or None
