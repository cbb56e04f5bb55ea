"""The items of QTI 2 and 3. Their bodies are XHTML with interactions in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from lessontag.reading.banks.formulas import formula_text
from lessontag.reading.banks.questions import GAP, gap, lettered, question
from lessontag.reading.banks.wording import html_text
from lessontag.reading.package import Member

_NOT_SHOWN = frozenset(
    "feedbackinline feedbackblock modalfeedback stylesheet cataloginfo object audio video img script style "
    "portablecustominteraction properties endattemptinteraction".split()
)
_CHOICES = ("simplechoice", "simpleassociablechoice", "gaptext")
_INLINE = frozenset("a abbr b big cite code em i kbd label q ruby samp small span strong sub tt u var hottext".split())
_KEPT = frozenset("sup pre ol li td th tr table rt rp".split())
_SERIAL = re.compile(r"(?:item|question|q)?[-_]?\d{1,4}", re.IGNORECASE)


def qti2_questions(root: Element) -> Iterator[Member]:
    for item in root.iter():
        if (kind := _name(item.tag)) in ("assessmentitem", "assessmentstimulus"):
            body = "".join(_html(child) for child in item if _name(child.tag) in ("itembody", "stimulusbody"))
            ident = item.get("identifier", "")
            yield question(
                html_text(body).removesuffix(f"\n{GAP}"),
                title=item.get("title"),
                name=None if _SERIAL.fullmatch(ident) else ident,
                is_question=kind == "assessmentitem",
            )


@lru_cache(maxsize=1024)
def _name(tag: str) -> str:
    """The same for version 2's itemBody and version 3's qti-item-body."""
    return tag.rpartition("}")[2].removeprefix("qti-").replace("-", "").lower()


def _html(element: Element) -> str:
    match name := _name(element.tag):
        case "math":
            return escape(formula_text(element))
        case "gap" | "textentryinteraction":
            return f" {GAP} "
        case "inlinechoiceinteraction":
            return f" {escape(gap(_texts(element, ('inlinechoice',))))} "
        case "printedvariable":
            return escape(f"{{{element.get('identifier', '')}}}")
        case "rubricblock" if "candidate" not in element.get("view", "candidate"):
            return ""
        case "matchinteraction" if len(sets := [each for each in element if _name(each.tag) == "simplematchset"]) == 2:
            prompts = (f"{number}) {text}" for number, text in enumerate(_texts(sets[0], _CHOICES), 1))
            return _paragraphs([*_texts(element, ("prompt",)), *prompts, *lettered(_texts(sets[1], _CHOICES))])
        case "feedbackblock" if any(_name(each.tag).endswith("choiceinteraction") for each in element.iter()):
            return _inside(element)  # a step of an adaptive item
        case _ if name in _NOT_SHOWN or name in _CHOICES:
            return ""
        case _ if name in _INLINE:
            return _inside(element)
    tag = name if name in _KEPT else "div"
    return f"<{tag}>{_inside(element)}</{tag}>{_paragraphs(lettered(_texts(element, _CHOICES)))}"


def _inside(element: Element) -> str:
    return escape(element.text or "") + "".join([_html(child) + escape(child.tail or "") for child in element])


def _texts(element: Element, names: tuple[str, ...]) -> list[str]:
    return [html_text(_inside(child)) for child in element if _name(child.tag) in names]


def _paragraphs(lines: list[str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines)
