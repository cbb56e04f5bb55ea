"""HTML and Markdown."""

import re
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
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
_BREAK = "\x1e"  # marks the end of a block while the source's own line breaks are collapsed
HEADING = "\x02"


def read_markdown(text: str) -> Document:
    return html_document(markdown_html(text))


def markdown_html(text: str) -> str:
    html: str = _renderer().render(text)
    return html


@cache
def _renderer() -> MarkdownIt:
    renderer = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    for rule in ("html_inline", "html_block"):
        renderer.add_render_rule(rule, _layout_only)
    return renderer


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
