"""The words of a question, from the HTML, Markdown or plain text that a bank keeps them in."""

import re
from html import escape, unescape

from lessontag.errors import UnreadableError
from lessontag.reading.banks.formulas import formula_text
from lessontag.reading.markup import html_document, markdown_html
from lessontag.reading.xml import parse_xml

# In text that is not said to be HTML, `a<b and c>d` is no tag.
_TAG = re.compile(
    r"</[a-z][\w:]*>|<(?:br|hr|p)\s*/?>|<(?:img|p|span|div|a|font|math)\s+[\w:-]+=|&(?:[a-z]+|#x?[\da-f]+);", re.I
)
_PARAGRAPH = re.compile(r"\s*<p(?:\s[^<>]*)?>([^<&]*)(?:<br ?/?>)?</p>\s*")
_MATH = re.compile(r"<(?:\w+:)?math\b(?:(?!<(?:\w+:)?math\b).)*?</(?:\w+:)?math>", re.DOTALL)
_PREFIX = re.compile(r"(?<=<)(/?)\w+:")
# MathType writes MathML with marks that an editor leaves alone.
_MATHTYPE, _MATHTYPE_MARKS = re.compile("«math(?:(?!«math).)*?«/math»", re.DOTALL), str.maketrans("«»¨§", '<>"&')
_IMAGE = re.compile(r"""<img\s(?:[^<>"']|"[^"]*"|'[^'<]*')*+>""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_IS_FORMULA = re.compile("equation|formula|latex|texrender", re.IGNORECASE)
_POWER = re.compile(r"<sup(?:\s[^<>]*)?>\s*(?!(?:st|nd|rd|th)<)([^<>]{1,40})</sup>", re.IGNORECASE)
_PLAYER = re.compile(r"<(audio|video|object|iframe)\b(?:(?!<\1\b).)*?</\1>", re.DOTALL | re.IGNORECASE)
_NOT_WORDS = re.compile(
    r"(?:@@PLUGINFILE@@|\$@[A-Z_]+[*\d]*@\$|\$IMS[-_]CC[-_]FILEBASE\$|@X@)\S*|data:[\w/+.-]+;base64,[\w+/=]*"
    r"|\{mlang[ \w,-]*\}"
)


def html_text(html: str) -> str:
    if simple := _PARAGRAPH.fullmatch(html):  # most options are, and a parser costs a hundred times as much
        html = simple[1]
    if "«math" in html:
        html = _MATHTYPE.sub(lambda found: found[0].translate(_MATHTYPE_MARKS), html)
    if "<" not in html:
        return " ".join(_NOT_WORDS.sub(" ", unescape(html)).split())
    html = _IMAGE.sub(_pictured_formula, _PLAYER.sub(" ", html))
    html = _POWER.sub(_power, _MATH.sub(_formula, html) if "math>" in html else html)
    return _lines(html_document(html).text)


def loose_text(text: str) -> str:
    """Plain text that may have HTML in it. Where that lays out no paragraphs, its line breaks count."""
    if not _TAG.search(text) and "«math" not in text:
        return _lines(text)
    return html_text(text if re.search(r"<(?:p|div|br|table|li|math|pre)\b", text) else text.replace("\n", "<br>"))


def formatted_text(text: str, form: str | None) -> str:
    """By Moodle's name or number for a format."""
    match form:
        case "html" | "1":
            return html_text(text)
        case "plain" | "plain_text" | "2":
            return _lines(text)
        case "markdown" | "4":
            return html_text(markdown_html(re.sub(r"\\(?=[][()])", r"\\\\", text)))  # \( opens a formula
    return loose_text(text)


def _lines(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in _NOT_WORDS.sub(" ", text).split("\n"))))


def _formula(found: re.Match[str]) -> str:
    try:
        return escape(formula_text(parse_xml(_PREFIX.sub(r"\1", found[0]).encode(), "utf-8")))
    except UnreadableError:
        return found[0]


def _power(found: re.Match[str]) -> str:
    power = found[1].strip()
    return f"^{power}" if re.fullmatch(r"[-−]?\w+|\d?[-+−]", power) else f"^({power})" if len(power) > 1 else power


def _pictured_formula(found: re.Match[str]) -> str:
    """Editors show a formula as a picture and keep its source beside it. Other descriptions are mostly file names."""
    given = {name.lower(): unescape(double or single) for name, double, single in _ATTRIBUTE.findall(found[0])}
    if mathml := given.get("data-mathml"):
        return mathml.translate(_MATHTYPE_MARKS)
    source = given.get("data-equation-content") or given.get("data-latex")
    if not source and _IS_FORMULA.search(given.get("class", "")):
        source = given.get("alt", "").removeprefix("LaTeX: ")
    return escape(rf" \({source}\) ") if source else " "
