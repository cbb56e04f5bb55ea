"""LaTeX source made ready for the parser, which knows no author's commands and is slow on every character."""

import re
from dataclasses import dataclass

from lessontag.errors import UnreadableError
from lessontag.reading.latex_commands import COMMANDS

_FIRST_TOKEN, _TOKENS = 0xF0000, 0x20000  # the planes for private use
_TOKEN = re.compile("[\U000f0000-\U0010ffff]")
_ROUNDS, _MOST_GROWTH, _LEAST_ROOM = 8, 10, 200_000

_INSIDE = r"(?:[^{}\\]++|\\.)*+"
for _ in range(8):
    _INSIDE = rf"(?:[^{{}}\\]++|\\.|\{{{_INSIDE}\}})*+"
_LITERAL = re.compile(
    r"\\begin\{(?P<kind>verbatim\*?|Verbatim|lstlisting|minted)\}(?:\[[^\]]*\])?(?:\{\w+\})?"
    r"(?P<block>.*?)(?:\\end\{(?P=kind)\}|\Z)"
    r"|\\(?:url|nolinkurl|path|lstinline(?:\[[^\][\n]*\])?|mintinline\{\w+\})\{(?P<braced>[^{}\n]*)\}"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s])(?P<inline>[^\n]*?)(?P=mark)"
    r"|(?P<link>\\href)\{[^{}\n]*\}|\\[\\%]|(?P<comment>%[^\n]*(?:\n[ \t]*+(?!\n))?)",
    re.DOTALL,
)
_DEFINITION = re.compile(
    r"\\(?:(?:(?:re)?new|provide)command|DeclareRobustCommand|(?P<operator>DeclareMathOperator)|[ge]?def)\*?\s*"
    r"\{?\\(?P<name>[^\W\d_]+)\}?\s*(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]*)\])?|(?P<marks>(?:#\d)*))\s*"
    rf"\{{(?P<body>{_INSIDE})\}}",
    re.DOTALL,
)
_NAME = re.compile(r"\\(?:([^\W\d_]+)|.)")
_ARGUMENT = re.compile(rf"\s*(?:\{{({_INSIDE})\}}|(\\[a-zA-Z]+|[^{{}}\\]))", re.DOTALL)
_OPTION = re.compile(r"\[([^\][]*)\]")
_TITLE = re.compile(rf"\\(?:sub)?title(?:\[[^\][]*\])?\{{{_INSIDE}\}}", re.DOTALL)
_SIZE = r"-?[\d.]+\s*(?:pt|[cm]m|in|e[mx]|\\[a-z]+)"
_REWRITTEN = (
    # Beamer's overlays, and a frame's title as an argument.
    (
        r"(\\(?:item|only|uncover|visible|onslide|alert|textbf|emph|action|color)|\\begin\{\w+\})<[-+\d,.|@ a-z]+>",
        r"\1",
    ),
    (
        rf"\\begin\{{frame\}}(?:\[[^\][]*\])*\s*(\{{{_INSIDE}\}})(?:\{{({_INSIDE})\}})?",
        r"\\begin{frame}\\frametitle\1\\framesubtitle{\2}",
    ),
    (
        rf"\\(?:[hv]skip|kern|parindent|parskip|itemsep|tabcolsep)\s*=?\s*{_SIZE}|\\cmidrule(?:\(\w+\))?\{{[\d-]*\}}",
        " ",
    ),
    (r"\^(?:\\circ\b|\{\\circ\})", "°"),
    (r"\\(?:left|right)\.", ""),
    (r"(?<!\\)([_^])(?=\{)", r"\1\\lessonscript"),
)
_PARTS = re.compile(r"\\begin\{parts\}(?:(?!\\begin\{parts\}).)*?\\end\{parts\}", re.DOTALL)
# A command may take the next characters as its arguments, as in \frac12, so they are no part of a run of prose.
_PROSE = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\(?:[a-zA-Z]+|.)\s*[^\\\s]{0,2}"
    r"|(\w[^\\{}$&~^_\[\]\U000f0000-\U0010ffff]{14,}[^\\{}$&~^_\[\]\U000f0000-\U0010ffff\s`'-])"
)
_LIGATURES = (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"))


@dataclass(frozen=True)
class _Definition:
    count: int
    default: str | None
    body: str


def prepared(source: str) -> tuple[str, dict[int, str]]:
    """The body, with one character for each piece of code or run of prose, and the table that puts them back."""
    aside: dict[int, str] = {}

    def token(text: str) -> str:
        if len(aside) == _TOKENS:
            return text
        aside[code := _FIRST_TOKEN + len(aside)] = text
        return chr(code)

    def literal(found: re.Match[str]) -> str:
        if found["kind"]:
            return "\n\n" + token(found["block"].replace("\n", "\n\n")) + "\n\n"
        if words := found["braced"] or found["inline"]:
            return "{" + token(words) + "}"
        return "" if found["comment"] else r"\href{}" if found["link"] else found[0]

    def prose(found: re.Match[str]) -> str:
        if not (text := found[1]):
            return found[0]
        for typed, printed in _LIGATURES:
            text = text.replace(typed, printed)
        return token(text)

    source = _LITERAL.sub(literal, _TOKEN.sub("", source).replace("\r\n", "\n").replace("\r", "\n"))
    definitions = {found["name"]: _definition(found) for found in _DEFINITION.finditer(source)}
    preamble, begins, body = _DEFINITION.sub("", source).partition("\\begin{document}")
    body = "".join(_TITLE.findall(preamble)) + body.partition("\\end{document}")[0] if begins else preamble
    body = _expanded(body, {name: each for name, each in definitions.items() if _is_text(name, each)})
    body = _PARTS.sub(lambda parts: re.sub(r"\\part\b", r"\\question", parts[0]), body)
    for pattern, replacement in _REWRITTEN:
        body = re.sub(pattern, replacement, body)
    return _PROSE.sub(prose, body), aside


def _definition(found: re.Match[str]) -> _Definition:
    body = rf"\operatorname{{{found['body']}}}" if found["operator"] else found["body"]
    return _Definition(int(found["count"] or len(found["marks"]) // 2), found["default"], body)


def _is_text(name: str, definition: _Definition) -> bool:
    """One that restyles a heading, calls itself or programs TeX is read as if it were not defined."""
    is_known = name in COMMANDS and (COMMANDS[name][0] == "*[{" or name in ("item", "maketitle"))
    return not (is_known or re.search(rf"\\(?:{name}\b|[a-z]*@|if(?!f\b)|csname)", definition.body))


def _expanded(source: str, definitions: dict[str, _Definition]) -> str:
    room = _MOST_GROWTH * len(source) + _LEAST_ROOM
    for _ in range(_ROUNDS if definitions else 0):
        pieces, place, size = [], 0, 0
        for found in _NAME.finditer(source):
            if found.start() >= place and (definition := definitions.get(found[1])):
                pieces.append(source[place : found.start()])
                arguments, place = _arguments(source, found.end(), definition)
                for number, piece in enumerate(re.split(r"#(\d)", definition.body)):
                    pieces.append(arguments.get(piece, "") if number % 2 else piece)
                    if (size := size + len(pieces[-1]) + 1) > room:
                        raise UnreadableError("The LaTeX file is too large to read once its own commands are expanded.")
        if not pieces:
            break
        room -= size
        # A body that ends in a command's name must not run on into the next letters.
        source = "".join(re.sub(r"(\\[a-zA-Z]+)\Z", r"\1 ", each) for each in pieces) + source[place:]
    return source


def _arguments(source: str, place: int, definition: _Definition) -> tuple[dict[str, str], int]:
    arguments = []
    if definition.default is not None:
        option = _OPTION.match(source, place)
        arguments.append(option[1] if option else definition.default)
        place = option.end() if option else place
    while len(arguments) < definition.count and (found := _ARGUMENT.match(source, place)):
        arguments.append(found[1] or found[2] or "")
        place = found.end()
    return {str(number): each for number, each in enumerate(arguments, 1)}, place
