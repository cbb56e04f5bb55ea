"""LaTeX source, as the text that it would print. Nothing that it names with \\input is opened."""

import re
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from lessontag.errors import UnreadableError
from lessontag.reading.document import Document
from lessontag.reading.markup import HEADING, headed

_ITEM = "\ue0e0"
_HEADINGS = ("part", "chapter", "section", "subsection", "frametitle")
_PLAIN_HEADINGS = ("subsubsection", "paragraph", "caption", "framesubtitle")
_DROPPED = {
    "includegraphics": "*[{",
    "input": "{",
    "include": "{",
    "cite": "*[[{",
    "ref": "{",
    "eqref": "{",
    "label": "{",
}
# The exam class counts questions, parts and choices as `enumerate` counts items.
_ITEMS = ("item", "question", "choice", "CorrectChoice", "correctchoice")
_NUMBERED, _LETTERED = ("enumerate", "questions"), ("choices", "oneparchoices", "checkboxes")
_UNREAD = ("tikzpicture", "pspicture", "picture", "comment", "thebibliography")
_PART = re.compile(r"\\begin\{parts\}.*?\\end\{parts\}", re.DOTALL)
_CODE = re.compile(r"\\(begin|end)\{(?:lstlisting|minted|Verbatim)\}")
_TITLE = re.compile(r"^[^%\n]*?\\title(?:\[[^\]]*\])?(\{(?:[^{}]|\{[^{}]*\})*\})", re.MULTILINE)


def read_latex(source: str) -> Document:
    preamble, begins, body = source.partition("\\begin{document}")
    if begins:
        title = _TITLE.search(preamble)
        source = (f"{title[1]}\n\n" if title else "") + body.partition("\\end{document}")[0]
    source = _CODE.sub(r"\\\1{verbatim}", _PART.sub(lambda parts: re.sub(r"\\part\b", r"\\item", parts[0]), source))
    writer = latex2text.LatexNodes2Text(latex_context=_writing(), math_mode="text")
    try:
        text = writer.latex_to_text(source, latex_context=_parsing(), tolerant_parsing=True)
    except RecursionError:
        raise UnreadableError("The LaTeX file is too deeply nested to read.") from None
    except latexwalker.LatexWalkerError, AttributeError, IndexError, KeyError, TypeError, ValueError:
        raise UnreadableError("The LaTeX file is damaged: a command lacks its arguments.") from None
    # A paragraph's lines are the author's editor's, not the page's.
    paragraphs = (" ".join(each.split()) for each in re.split(rf"\n\s*\n|{_ITEM}", text))
    return headed("\n".join(filter(None, paragraphs)))


def _parsing() -> Any:
    context = latexwalker.get_default_latex_context_db()
    macros = dict.fromkeys((*_HEADINGS, *_PLAIN_HEADINGS), "*[{") | dict.fromkeys(_ITEMS, "[") | _DROPPED
    context.add_context_category(
        "lessons",
        macros=[MacroSpec(*pair) for pair in (macros | {"href": "{{", "dfrac": "{{", "tfrac": "{{"}).items()],
        environments=[EnvironmentSpec(name, "[") for name in (*_NUMBERED, "frame")],
        prepend=True,
    )
    return context


def _writing() -> Any:
    def items(node: Any, l2tobj: Any) -> str:
        opening, *rest = l2tobj.nodelist_to_text(node.nodelist).split(_ITEM)
        kind = node.environmentname
        marks = (
            f"{n + 1}. " if kind in _NUMBERED else f"{chr(65 + n % 26)}. " if kind in _LETTERED else ""
            for n in range(len(rest))
        )
        # A list inside an item has its numbers in brackets.
        inner = (re.sub(r"\n\n(\d+)\. ", r"\n\n(\1) ", item) for item in rest)
        return opening + "".join(f"\n\n{mark}{item.strip()}" for mark, item in zip(marks, inner, strict=True)) + "\n\n"

    def code(node: Any) -> str:
        return f"\n\n{node.nodeargd.verbatim_text}\n".replace("\n", "\n\n")

    macros: dict[str, object] = dict.fromkeys(_HEADINGS, f"\n\n{HEADING}%(3)s\n\n")
    macros |= dict.fromkeys(_PLAIN_HEADINGS, "\n\n%(3)s\n\n") | dict.fromkeys((*_DROPPED, "maketitle"), "")
    macros |= dict.fromkeys(_ITEMS, _ITEM) | dict.fromkeys(("\\", "par"), "\n\n")
    macros |= {"href": "%(2)s", "dfrac": "%s/%s", "tfrac": "%s/%s"}
    environments = dict.fromkeys((*_NUMBERED, *_LETTERED, "itemize", "parts"), items) | {"verbatim": code}
    context = latex2text.get_default_latex_context_db()
    context.add_context_category(
        "lessons",
        macros=[latex2text.MacroTextSpec(name, simplify_repl=how) for name, how in macros.items()],
        environments=[
            *(latex2text.EnvironmentTextSpec(name, simplify_repl=how) for name, how in environments.items()),
            *(latex2text.EnvironmentTextSpec(name, discard=True) for name in _UNREAD),
        ],
        prepend=True,
    )
    return context
