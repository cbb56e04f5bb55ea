"""Word's EQ fields, in which Chinese papers keep their pinyin, fractions and roots. anydoc drops them.

In the copy that it reads, a field's code is text between backticks, which fit any encoding and keep a .doc's offsets.
"""

import re

from lessontag.reading.banks.formulas import fraction, grouped, root

_FIELD = re.compile(r"`\s*eq\s+(\\[^`]{1,2000})`", re.IGNORECASE)
_FONT = re.compile(r'\\\*\s*(?:"[^"]*"|\w+)\s*')
_INNERMOST = re.compile(r"((?:\\[a-z]+\s*-?\d*\s*(?:\\[^a-z])?)*+)\(([^()]*)\)", re.IGNORECASE)
_SWITCH = re.compile(r"\\([a-z]+)")
# What is read already must not be taken for the brackets and commas of the switch around it.
_SIGNS, _HIDDEN = "(),;", "\ue0f4\ue0f5\ue0f6\ue0f7"
_HIDE, _SHOW = str.maketrans(_SIGNS, _HIDDEN), str.maketrans(_HIDDEN, _SIGNS)
_DEEPEST = 10

_RTF_FIELD = re.compile(rb"\{\\\*\\fldinst(?=(?:[\s{}]|\\[a-z]+-?\d*+)*+(?i:eq)\b)")
_RTF_BRACE = re.compile(rb"\\.|[{}]", re.DOTALL)
_LONGEST_RTF_FIELD = 20_000
_DOC_FIELDS = (
    re.compile(rb"(?i)\x13((?: \0|\0)+e\0q\0 \0(?:[^\x13-\x15][^`]|.[^\0]){1,2000}?)\x15(?=\0)", re.DOTALL),
    re.compile(rb"(?i)\x13( *eq [^\x13-\x15]{1,2000})\x15"),
)


def with_equations(line: str) -> str:
    return _FIELD.sub(_equation, line) if "`" in line else line


def shown_in_doc(stream: bytes) -> bytes:
    """Of the same length. Its text is in UTF-16, or has a byte a letter."""
    for field in _DOC_FIELDS:
        stream = field.sub(rb"`\1`", stream)
    return stream


def shown_in_rtf(data: bytes) -> bytes:
    opening, *fields = _RTF_FIELD.split(data)
    return opening + b"".join(map(_rtf_field, fields))


def _rtf_field(rest: bytes) -> bytes:
    depth = 1
    for brace in _RTF_BRACE.finditer(rest, 0, _LONGEST_RTF_FIELD):
        depth += (brace[0] == b"{") - (brace[0] == b"}")
        if not depth:
            return rb"{\fldrslt `" + rest[: brace.start()] + b"`" + rest[brace.start() :]
    return rb"{\*\fldinst" + rest


def _equation(found: re.Match[str]) -> str:
    code = _FONT.sub("", found[1]).strip()
    is_ruby = bool(re.search(r"\\\*\s*(?:jc|hps)\d", found[1]))
    code = re.sub(r"\\([(),;])", lambda sign: sign[1].translate(_HIDE), code)
    for _ in range(_DEEPEST):
        code = _INNERMOST.sub(lambda each: _switch(each[1].lower(), each[2], is_ruby).translate(_HIDE), code)
    return code.translate(_SHOW)


def _switch(switches: str, inside: str, is_ruby: bool) -> str:
    # Where the decimal sign is a comma, as in Russian, a semicolon parts the arguments.
    parts = [part.strip().translate(_SHOW) for part in inside.split(";" if ";" in inside else ",")]
    match _SWITCH.findall(switches), parts:
        case [], _:
            return f"({inside})"
        case ["o", *_], [*_, base] if is_ruby:
            return base
        case ["f", *_], [above, below]:
            return fraction(above, below)
        case ["r", *_], [*degree, under]:
            return root("".join(degree), under)
        case ["s", way, *_], [script] if script and not is_ruby:
            return ("^" if way == "up" else "_") + grouped(script)
        case ["b"], _:
            return f"({inside})"
    return " ".join(filter(None, parts))
