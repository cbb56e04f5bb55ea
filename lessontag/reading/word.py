"""What anydoc passes over in a Word file's XML, rewritten as the plain runs and paragraphs that it does read."""

import re
from collections.abc import Callable
from html import escape

_READING = re.compile(r"<w:(rt|rubyPr)>(?:(?!<w:\1>).)*?</w:\1>", re.DOTALL)
_RUBY_OPENS, _RUBY_CLOSES = re.compile(r"<w:ruby>\s*<w:rubyBase>"), re.compile(r"</w:rubyBase>\s*</w:ruby>")
_CONTROL = re.compile(r"</?w:(?:sdt|sdtContent|customXml)(?:\s[^<>]*)?>")
_CONTROL_SETTINGS = re.compile(r"<w:(sdtPr|sdtEndPr|customXmlPr)>(?:(?!<w:\1>).)*?</w:\1>", re.DOTALL)
_CONTROLLED_ROW = re.compile(r"</?w:(?:sdtContent|customXml)[^<>]*>\s*(?:<w:bookmark[^<>]*>\s*)*<w:tr\b")
_FIELD_MARK = re.compile(r'<w:fldChar\b[^<>]*?"(?:begin|separate|end)"[^<>]*?(?:/>|>\s*</w:fldChar>)')
_FIELD_START = re.compile(r'(?=<w:fldChar\b[^<>]*?"begin")')
_FIELD_END = re.compile(r'<w:fldChar\b[^<>]*?"end"[^<>]*?(?:/>|>\s*</w:fldChar>)')
_CODE = re.compile(r"<w:instrText\b[^<>]*>([^<]*)</w:instrText>")
_SIMPLE_FIELD = re.compile(r'<w:fldSimple\b[^<>]*?w:instr="(\s*(?i:eq)\s[^"]*)"[^<>]*/>')
_SYMBOL = re.compile(r'<w:sym\b(?=[^<>]*"Symbol")[^<>]*?w:char="(?:[fF0]0)?([\da-fA-F]{2})"[^<>]*/>')
_SYMBOL_FONT = {
    **dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x41)),
    **dict(enumerate("′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA2)),
    **dict(enumerate("⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓", 0xC4)),
    **{0x22: "∀", 0x24: "∃", 0x2D: "−", 0x40: "≅", 0xE5: "∑", 0xF2: "∫"},
}
_IMPORT = re.compile(r'<w:altChunk\b[^<>]*?\bid="([^"]*)"[^<>]*?(?:/>|>(?:(?!<w:altChunk\b).)*?</w:altChunk>)', re.S)


def plainer(xml: str, imported: Callable[[str], str]) -> str:
    """`imported` gives the text of a file that Word would bring in on opening, from its link's id."""
    if "<w:ruby>" in xml:  # the base's runs take the place of the run that holds them, and the pinyin goes
        xml = _RUBY_CLOSES.sub("<w:r>", _RUBY_OPENS.sub("</w:r>", _READING.sub("", xml)))
    if _CONTROLLED_ROW.search(xml):
        xml = _CONTROL.sub("", _CONTROL_SETTINGS.sub("", xml))
    if "<w:instrText" in xml:
        xml = "".join(map(_equation, _FIELD_START.split(xml)))
    xml = _SIMPLE_FIELD.sub(lambda field: f"<w:r>{_text(f'`{field[1]}`')}</w:r>", xml)
    xml = _SYMBOL.sub(_symbol, xml).replace("<w:noBreakHyphen/>", _text("-"))
    return _IMPORT.sub(lambda link: "".join(map(_paragraph, imported(link[1]).splitlines())), xml)


def _equation(xml: str) -> str:
    """An EQ field at its opening becomes text, for `equations.with_equations`, unless it has a result to show."""
    field = xml[: end.end()] if _FIELD_MARK.match(xml) and (end := _FIELD_END.search(xml)) else ""
    code = "".join(_CODE.findall(field))
    if not re.match(r"\s*eq\s+\\", code, re.IGNORECASE) or re.search(r"<w:t[\s>]", field):
        return xml
    return _text(f"`{code}`") + _CODE.sub("", _FIELD_MARK.sub("", field)) + xml[len(field) :]


def _symbol(found: re.Match[str]) -> str:
    code = int(found[1], 16)
    return _text(escape(_SYMBOL_FONT.get(code) or (chr(code) if 0x20 <= code < 0x7F else "")))


def _paragraph(line: str) -> str:
    return f"<w:p><w:r>{_text(escape(line))}</w:r></w:p>"


def _text(escaped: str) -> str:
    return f'<w:t xml:space="preserve">{escaped}</w:t>'
