"""LaTeX source, as the text that it would print. Nothing that it names with \\input is opened."""

import re
from functools import cache
from itertools import count
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec, MacroStandardArgsParser, ParsedMacroArgs

from lessontag.errors import UnreadableError
from lessontag.reading.document import Document
from lessontag.reading.latex_commands import APART, COMMANDS, ITEM, LAYOUTS, LETTERED, NUMBERED, OWN_MARK, UNREAD
from lessontag.reading.latex_source import prepared
from lessontag.reading.markup import headed

_SIZE = re.compile(r"\s*-?[\d.]*\s*(?:(?<=[\d.])(?:pt|[cm]m|in|e[mx])|\\\w*(?:width|height|skip))\s*")
_SETTINGS = re.compile(r"[htbpHclr!]{1,5}|\s*[a-z][a-z ]+=.*", re.DOTALL)
_RELATIONS = frozenset("≠≤≥⩽⩾≈≡×⋅·±∈→⇒⇔⊥∥")
_SPACES = {"between-macro-and-chars": False, "between-latex-constructs": True}  # kept as they were typed
_APART = re.compile(rf"(?<=\w){APART}+(?=[\w(√])")


def read_latex(source: str) -> Document:
    body, aside = prepared(source)
    try:
        text = _Writer(aside).latex_to_text(body, latex_context=_parsing(), tolerant_parsing=True)
    except RecursionError:
        raise UnreadableError("The LaTeX file is too deeply nested to read.") from None
    except latexwalker.LatexWalkerError, AttributeError, IndexError, KeyError, TypeError, ValueError:
        raise UnreadableError("The LaTeX file is damaged: a command lacks its arguments.") from None
    text = _APART.sub(" ", text.translate(aside)).replace(APART, "").replace(OWN_MARK, "").replace("^∘", "°")
    # A paragraph's lines are the author's editor's, not the page's.
    paragraphs = (" ".join(each.split()) for each in re.split(rf"\n\s*\n|{ITEM}", text))
    return headed("\n".join(filter(None, paragraphs)))


class _AnyArguments(MacroStandardArgsParser):  # type: ignore[misc]
    """An unknown command takes all the groups that follow it. In a formula, square brackets are its text."""

    def parse_args(self, w: Any, pos: int, parsing_state: Any = None) -> tuple[Any, int, int]:
        openings = ("{",) if parsing_state.in_math_mode else ("{", "[")
        groups, end = [], pos + w.s.startswith(("*{", "*["), pos)
        while w.s.startswith(openings, end):
            group, start, length = w.get_latex_braced_group(end, w.s[end], parsing_state=parsing_state)
            groups.append(group)
            end = start + length
        return ParsedMacroArgs(argnlist=groups, argspec="{" * len(groups)), pos, end - pos


@cache
def _parsing() -> Any:
    context = latexwalker.get_default_latex_context_db()
    known = {each.macroname for each in context.iter_macro_specs()}
    symbols = {each.macroname: "" for each in _symbols().iter_macro_specs() if each.macroname not in known}
    context.add_context_category(
        "lessons",
        macros=[MacroSpec(*pair) for pair in (symbols | {name: each[0] for name, each in COMMANDS.items()}).items()],
        environments=[EnvironmentSpec(*pair) for pair in LAYOUTS.items()],
        prepend=True,
    )
    context.set_unknown_macro_spec(MacroSpec("", _AnyArguments()))
    context.set_unknown_environment_spec(EnvironmentSpec("", _AnyArguments()))
    return context


@cache
def _symbols() -> Any:
    return latex2text.get_default_latex_context_db()


class _Writer(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def __init__(self, aside: dict[int, str]) -> None:
        super().__init__(latex_context=_symbols(), math_mode="text", strict_latex_spaces=_SPACES)
        self._aside = aside

    def macro_node_to_text(self, node: Any) -> str:
        text = self._command(node)
        return text + " " if node.macro_post_space and text in _RELATIONS else text

    def _command(self, node: Any) -> str:
        name = node.macroname
        if name == "\\":
            return "\n\n"
        if name in COMMANDS:
            arguments, printed = COMMANDS[name]
            given = [*map(self._inside, _arguments(node)), *[""] * len(arguments)][: len(arguments)]
            return printed.format(*given) if isinstance(printed, str) else printed(*given)
        if self.latex_context.get_macro_spec(name):
            return str(super().macro_node_to_text(node))
        # Those that the parser knows but the writer does not are settings, such as \color.
        if _parsing().get_macro_spec(name).macroname:
            return ""
        # In a formula, a bare name is most often a function's, such as \tg.
        if not _arguments(node) and node.parsing_state.in_math_mode and name.isalpha():
            return f"{APART}{name}{APART}"
        return " ".join(self._words(node))

    def environment_node_to_text(self, node: Any) -> str:
        name = node.environmentname
        if name in UNREAD:
            return ""
        if name not in LAYOUTS and self.latex_context.get_environment_spec(name):
            return f" {super().environment_node_to_text(node)} "
        title = "" if name in LAYOUTS else " ".join(self._words(node))
        return f"\n\n{title}\n\n{_numbered(self.nodelist_to_text(node.nodelist), name)}\n\n"

    def _inside(self, node: Any) -> str:
        return str(self.nodelist_to_text(getattr(node, "nodelist", [node]))) if node else ""

    def _words(self, node: Any) -> list[str]:
        """Its arguments, but for sizes and settings."""
        words = []
        for group in filter(None, _arguments(node)):
            written = group.latex_verbatim()[:200].translate(self._aside)
            if not (_SIZE.fullmatch(written[1:-1]) or (written[0] == "[" and _SETTINGS.fullmatch(written[1:-1]))):
                words.append(self._inside(group))
        return words


def _arguments(node: Any) -> list[Any]:
    return list(node.nodeargd.argnlist) if node.nodeargd else []


def _numbered(body: str, kind: str) -> str:
    opening, *items = body.split(ITEM)
    marks = (f"{n + 1}. " if kind in NUMBERED else f"{chr(65 + n % 26)}. " if kind in LETTERED else "" for n in count())
    # A list inside an item has its numbers in brackets.
    inner = (re.sub(r"\n\n(\d+)\. ", r"\n\n(\1) ", item).strip() for item in items)
    return opening + "".join(f"\n\n{'' if item.startswith(OWN_MARK) else next(marks)}{item}" for item in inner)
