"""A question of any bank as a member."""

import re
from collections.abc import Iterable
from string import ascii_uppercase

from lessontag.reading.document import Document, Passage
from lessontag.reading.package import Member

GAP = "_____"
NO_TEXT = "The question has no text. It may be only a picture or a recording."

_NUMBER_ONLY = re.compile(
    r"(?:(?:new|unnamed|untitled) )?"
    r"(?:question|item|task|problem|q|mcq?|tf|вопрос|задание|задача|[вз]|题目|问题|试题|第)?"
    r"[\W\d_]*题?|untitled|(?:без названия|未命名)|i?[\da-f_-]{16,}",
    re.IGNORECASE,
)
_LETTERED = re.compile(r"[A-Ha-hА-Еа-е](?:[.)]\s|[．、])|A\.(?=[^\x00-\x7f])")


def question(
    text: str,
    options: Iterable[str] = (),
    *,
    title: str | None = None,
    name: str | None = None,
    section: str | None = None,
    stem: str = "",
    is_question: bool = True,
) -> Member:
    """All its parts are plain text by now. Like a paper's question, it is kept without its answer."""
    own = "\n".join(filter(None, (text.strip(), *lettered(options))))
    told = _title(title or "", own)
    if not (own.strip("_ \n") or told or stem):
        return failed(NO_TEXT, title=title, name=name, section=section)
    passages = tuple(map(Passage, filter(None, (stem, own or told))))
    return Member(name or "", told, Document(passages), is_question=is_question, section=section or None)


def failed(error: str, *, title: str | None = None, name: str | None = None, section: str | None = None) -> Member:
    return Member(name or title or error, title or None, error=error, is_question=True, section=section or None)


def lettered(options: Iterable[str]) -> list[str]:
    given = [" ".join(option.split()) for option in options]
    if len(given) > len(ascii_uppercase) or all(_LETTERED.match(option) for option in given if option):
        return [option for option in given if option]
    return [f"{letter}. {option}" for letter, option in zip(ascii_uppercase, given, strict=False) if option]


def gap(choices: Iterable[str] = ()) -> str:
    """A place to fill in a sentence, with what it offers."""
    offered = " / ".join(filter(None, (" ".join(choice.split()) for choice in choices)))
    return f"{GAP} ({offered})" if offered else GAP


def matching(text: str, pairs: Iterable[tuple[str, str]]) -> tuple[str, list[str]]:
    """The text with what is to be matched, and the options, sorted so that their order is not the answer."""
    pairs = list(pairs)
    prompts = (f"{number}) {left}" for number, left in enumerate(filter(None, (left for left, _ in pairs)), 1))
    return "\n".join((text, *prompts)), sorted({right for _, right in pairs if right})


def _title(title: str, text: str) -> str | None:
    """None for a mere number, or for the text's own opening."""
    title = " ".join(title.split())
    opening = " ".join(text[: 2 * len(title)].split())
    return None if _NUMBER_ONLY.fullmatch(title) or opening.startswith(title.rstrip(".… ")) else title
