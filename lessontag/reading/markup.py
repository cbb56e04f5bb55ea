"""HTML and Markdown."""

import re
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from selectolax.lexbor import LexborHTMLParser, LexborNode

from lessontag.reading.document import Document, Passage, Place

_NOT_TEXT = ["script", "style", "noscript", "template", "svg", "nav", "rt", "rp"]
_BLOCKS = (
    "address,article,aside,blockquote,br,caption,dd,div,dt,figcaption,footer,h1,h2,h3,h4,h5,h6,"
    "header,hr,li,option,p,pre,section,summary,title,tr"
)
_LAYOUT = (
    "a|b|i|u|s|p|br|hr|em|strong|su[bp]|span|div|font|center|img|mark|kbd|details|summary|table|t[rdh]|tbody|[uo]l|li"
)
_NOT_LAYOUT = re.compile(rf"<(?!!--|/?(?:{_LAYOUT}|h[1-6])(?:\s*/?>|\s+[\w-]+=))", re.IGNORECASE)
# As in Pandoc, prices are no formula: there is no space inside its dollars, and no digit after them.
_FORMULA = re.compile(
    r"\$\$[^$]+\$\$|\$(?!\s)[^$`]+(?<![\s\\])\$(?!\d)"
    r"|\\?(\\\((?:(?!\\[()]).)+?|\\\[(?=[^\][]*[=^_{])(?:(?!\\[][]).)+?)\\?(\\[])])",
    re.DOTALL,
)
_DISPLAYED = re.compile(r"^\$\$[ \t]*\n(?:[^$\n]+\n)+\$\$", re.MULTILINE)
# Two stars between letters are left to mark a sound, as in b**oa**t.
_TIMES = re.compile(r"(?<=[\w)\]}²³!%°])\*(?=[-−]?[\w(\[{√\\])|(?<=[a-zA-Z\d)])\*\*(?=-?[\d(])|(?<=[\d)])\*\*(?=[a-z])")
_BREAK = "\x1e"  # marks the end of a block while the source's own line breaks are collapsed
HEADING = "\x02"


def read_markdown(text: str) -> Document:
    return html_document(markdown_html(text))


def markdown_html(text: str) -> str:
    # A formula's line that opens with a minus is no list.
    html: str = _renderer().render(_DISPLAYED.sub(lambda found: " ".join(found[0].split()), text.replace("\r\n", "\n")))
    return html


@cache
def _renderer() -> MarkdownIt:
    renderer = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    renderer.inline.ruler.before("escape", "maths", _maths)
    for rule in ("html_inline", "html_block"):
        renderer.add_render_rule(rule, _layout_only)
    return renderer


def _maths(state: StateInline, silent: bool) -> bool:
    """A formula stays as it is written, and the stars of 2*3*4 are no emphasis."""
    if found := _FORMULA.match(state.src, state.pos, state.posMax):
        text = found[1] + found[2] if found[1] else found[0]
    elif (found := _TIMES.match(state.src, state.pos, state.posMax)) and not _closes_emphasis(state, found[0]):
        text = found[0]
    else:
        return False
    if not silent:
        state.pending += text
    state.pos = found.end()
    return True


def _closes_emphasis(state: StateInline, stars: str) -> bool:
    if not state.delimiters or re.fullmatch(r"[a-z\d)]\*[a-z\d(]", state.src[state.pos - 1 : state.pos + 2]):
        return False
    last = state.delimiters[-1]
    return last.marker == ord("*") and last.open and not last.close and last.length >= len(stars)


def _layout_only(_: object, tokens: Sequence[Token], place: int, *__: object) -> str:
    """In a lesson, `<script>` or `a<b and c>d` is text. Only tags that lay out a page are markup."""
    return _NOT_LAYOUT.sub("&lt;", tokens[place].content)


def html_document(html: str) -> Document:
    tree = LexborHTMLParser(html)
    tree.strip_tags(_NOT_TEXT)
    for node in tree.css("pre"):
        node.replace_with(f"\n{node.text()}\n".replace("\n", _BREAK))
    for node in tree.css("ol"):
        _number(node)
    for node in tree.css("h1,h2,h3"):
        node.insert_before(HEADING)
    for node in tree.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    for node in tree.css("td,th"):
        node.insert_after(" ")
    return headed(HEADING.join(map(_lines, (tree.root.text() if tree.root else "").split(HEADING))))


def headed(text: str) -> Document:
    """From text with `HEADING` before each heading."""
    opening, *sections = text.split(HEADING)
    return Document((Passage(opening), *(Passage(each, Place.section(each.partition("\n")[0])) for each in sections)))


def _lines(text: str) -> str:
    return "\n".join(filter(None, (" ".join(block.split()) for block in text.split(_BREAK))))


def _number(ordered: LexborNode) -> None:
    """Write out the numbers that a browser would show. A list inside an item has them in brackets."""
    start, kind = ordered.attributes.get("start") or "", ordered.attributes.get("type")
    is_inner = ordered.parent is not None and ordered.parent.tag == "li"
    items = [item for item in ordered.iter() if item.tag == "li"]
    for number, item in enumerate(items, int(start) if start.isdecimal() and len(start) < 9 else 1):
        first = next((node for node in item.traverse(include_text=True) if (node.text_content or "").strip()), None)
        if first is not None:
            mark = chr(ord(kind) + (number - 1) % 26) if kind in ("a", "A") else number
            first.insert_before(f"({mark}) " if is_inner else f"{mark}. ")
