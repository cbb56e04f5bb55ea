"""QTI 1.2, as Canvas, Blackboard, Common Cartridge and others write it."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, tostring

from lessontag.reading.banks.questions import GAP, gap, question
from lessontag.reading.banks.wording import html_text, loose_text
from lessontag.reading.package import Member
from lessontag.reading.xml import local_name

_TEXTS = ("mattext", "matemtext", "mat_formattedtext")
_TRUE_OR_FALSE = ({"true", "false"}, {"верно", "неверно"}, {"正确", "错误"}, {"对", "错"})
_UNNAMED = re.compile(r"(?:root|main|default)?[ _]?(?:section|group)?[ _\d]*", re.IGNORECASE)
# Such an ident is a place in the file, which another question has in the next export.
_SERIAL = re.compile(r"\D{0,10}\d{1,4}")


def qti1_questions(element: Element, path: tuple[str, ...] = (), stem: str = "") -> Iterator[Member]:
    name = local_name(element)
    if name == "item":
        yield _item(element, " > ".join(path), stem)
    elif name in ("questestinterop", "assessment", "objectbank", "section"):
        title = element.get("title") or _metadata(element, "{*}qtimetadata").get("bank_title", "")
        if not _UNNAMED.fullmatch(title) and title not in path:
            path = (*path, title)
        if name == "section":
            stem = "\n".join(filter(None, (stem, *map(_material, element.iterfind("{*}presentation_material")))))
        for child in element:
            yield from qti1_questions(child, path, stem)


def _metadata(element: Element, path: str) -> dict[str, str]:
    fields = element.iterfind(f"{path}//{{*}}qtimetadatafield")
    return {each.findtext("{*}fieldlabel", "").strip(): each.findtext("{*}fieldentry", "").strip() for each in fields}


def _item(item: Element, section: str, stem: str) -> Member:
    kind = _metadata(item, "{*}itemmetadata").get("question_type", "")
    shown = item.findall("{*}presentation")
    lines: list[str] = []
    choices: list[tuple[str, list[str]]] = []
    for presentation in shown:
        _read(presentation, lines, choices)
    text = "\n".join(filter(None, lines)).replace(f"\n{GAP}\n", f" {GAP} ").removesuffix(f"\n{GAP}")
    if kind in ("fill_in_multiple_blanks_question", "multiple_dropdowns_question"):
        offers = dict(_gaps(item, "dropdown" in kind))
        text, choices = re.sub(r"\[([^\[\]]+)\]", lambda found: offers.get(found[1], found[0]), text), []
    prompts = [prompt for prompt, _ in choices if prompt]
    if len(prompts) > 1:
        prompts = [f"{number}) {prompt}" for number, prompt in enumerate(prompts, 1)]
    options = list(dict.fromkeys(label for _, labels in choices if any(labels) for label in labels))
    ident = item.findtext("{*}itemmetadata/{*}bbmd_asi_object_id") or item.get("ident", "")
    return question(
        "\n".join((text, *prompts)),
        [] if set(map(str.lower, options)) in _TRUE_OR_FALSE else options,
        title=item.get("title"),
        name=None if _SERIAL.fullmatch(ident) else ident,
        section=section,
        stem=stem,
        is_question=kind != "text_only_question",
    )


def _gaps(item: Element, are_lists: bool) -> Iterator[tuple[str, str]]:
    """Canvas names each gap: by its prompt, or in New Quizzes by its id. A typed gap's labels are its answers."""
    for blank in item.iterfind("{*}presentation//{*}response_lid"):
        labels = blank.iterfind(".//{*}response_label")
        shown = gap(
            _material(each) for each in labels if are_lists or each.get("answer_type") in ("dropdown", "wordbank")
        )
        yield " ".join(map(_material, blank.iterfind("{*}material"))), shown
        yield blank.get("ident", "").removeprefix("response_"), shown


def _read(element: Element, lines: list[str], choices: list[tuple[str, list[str]]]) -> None:
    """Adds what it shows to `lines`, and each choice's prompt and options to `choices`."""
    for child in element:
        match local_name(child):
            case "material":
                lines.append(_material(child))
            case "response_lid" | "response_grp":
                prompt = " ".join(map(_material, child.iterfind("{*}material")))
                choices.append((prompt, [_material(label) for label in child.iterfind(".//{*}response_label")]))
            case "render_fib" if child.find(".//{*}material") is None:
                lines.append(GAP)
            case "response_label" if local_name(element) == "render_fib":
                lines.append(GAP)
            case _ if child.get("class") == "RIGHT_MATCH_BLOCK":  # Blackboard's
                choices.append(("", list(filter(None, map(_material, child)))))
            case _ if child.get("class") not in ("FILE_BLOCK", "LINK_BLOCK"):
                _read(child, lines, choices)


def _material(element: Element) -> str:
    name = local_name(element)
    if name in _TEXTS:
        if len(element):  # HTML that was not escaped
            markup = "".join(tostring(child, "unicode") for child in element)
            return html_text((element.text or "") + re.sub(r"(</?)(?:ns\d+|html):", r"\1", markup))
        is_html = "html" in (element.get("texttype") or element.get("type") or "").lower()
        return (html_text if is_html else loose_text)(element.text or "")
    if name == "altmaterial" or element.get("class") in ("FILE_BLOCK", "LINK_BLOCK"):
        return ""
    return (" " if name == "material" else "\n").join(filter(None, map(_material, element)))
