"""HTML and Markdown."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from selectolax.lexbor import LexborHTMLParser

from lessontag.reading.decoding import decode
from lessontag.reading.document import Document, Passage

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


def read_html(data: bytes, encoding: str | None) -> Document:
    return _document(decode(data, encoding))


def read_markdown(data: bytes, encoding: str | None) -> Document:
    renderer = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    for rule in ("html_inline", "html_block"):
        renderer.add_render_rule(rule, _layout_only)
    return _document(renderer.render(decode(data, encoding)))


def _layout_only(_: object, tokens: Sequence[Token], place: int, *__: object) -> str:
    """In a lesson, `<script>` or `a<b and c>d` is text. Only tags that lay out a page are markup."""
    return _NOT_LAYOUT.sub("&lt;", tokens[place].content)


def _document(html: str) -> Document:
    tree = LexborHTMLParser(html)
    tree.strip_tags(_NOT_TEXT)
    for node in tree.css("pre"):
        node.replace_with(f"\n{node.text()}\n".replace("\n", _BREAK))
    for node in tree.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    for node in tree.css("td,th"):
        node.insert_after(" ")
    blocks = (re.sub(r"\s+", " ", block).strip() for block in (tree.root.text() if tree.root else "").split(_BREAK))
    return Document((Passage("\n".join(filter(None, blocks))),))
