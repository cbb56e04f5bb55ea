"""A formula as a line of text, such as (a+b)/2 or x^2."""

import re
from xml.etree.ElementTree import Element

from lessontag.reading.xml import local_name

_FORMS = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
_SEPARATORS = {"mtable": "; ", "mtr": " "}
_ATOM = re.compile(r"√?(?!\d+[^\W\d])[\w.,]*|.|\([^()]*\)")
_INVISIBLE = re.compile("[\u2061-\u2064]")  # "times" and "applied to"


def formula_text(element: Element) -> str:
    """From MathML."""
    name = local_name(element)
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [formula_text(child) for child in element]
    if (form := _FORMS.get(name)) and form.count("{}") == len(parts):
        return form.format(*map(grouped, parts))
    if name == "msqrt":
        return root("", "".join(parts))
    if name == "mfenced":
        return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
    own = _INVISIBLE.sub("", element.text or "").strip()
    if name in ("mtext", "mspace") or (name in ("mi", "mo") and len(own) > 1 and own.isalpha()):
        own = f" {own} "
    return own + _SEPARATORS.get(name, "").join(parts)


def fraction(above: str, below: str) -> str:
    return _FORMS["mfrac"].format(grouped(above), grouped(below))


def root(degree: str, under: str) -> str:
    return _FORMS["mroot"].format(grouped(under), grouped(degree)) if degree.strip() else f"√{grouped(under)}"


def grouped(part: str) -> str:
    """In brackets, unless it is one number or name."""
    return part if _ATOM.fullmatch(part := part.strip()) else f"({part})"
