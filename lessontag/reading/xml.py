"""XML from anyone: it reaches no other file, cannot blow up, and may be in any encoding that it declares."""

import codecs
import re
from collections.abc import Collection, Iterator
from html.entities import html5
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lessontag.errors import UnreadableError
from lessontag.reading.decoding import decode

DEEPEST_ELEMENT = 200

_CHUNK, _HEAD, _LONGEST_ENTITY = 1 << 18, 8192, 100
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"'](?!(?i:utf-?(?:16|32)|unicode))([\w-]+)")
_ROOT = re.compile(
    rb"[\xef\xbb\xbf\xff\xfe]{0,3}(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>)*+"
    rb"<(?:[\w.-]+:)?([\w.-]+)[\s/>]",
    re.DOTALL | re.IGNORECASE,
)
# XML forbids them, but exports keep those that were pasted from Word.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

type Found = tuple[Element, tuple[Element, ...]]


def local_name(element: Element) -> str:
    """Its tag without the namespace."""
    return element.tag.rpartition("}")[2]


def root_name(data: bytes) -> str | None:
    """The local name of the first element, from the file's first bytes alone."""
    found = _ROOT.match(data[:_HEAD].replace(b"\0", b""))  # UTF-16 too
    return found[1].decode() if found else None


def parse_xml(source: bytes | IO[bytes], encoding: str | None = None) -> Element:
    """The root, with tags named as ElementTree names them. Any fault is an `UnreadableError`."""
    parser = _Parser(())
    for _ in parser.read(source if isinstance(source, bytes) else source.read(), encoding):
        pass
    return parser.tree.close()


def stream_xml(source: bytes | IO[bytes], names: Collection[str], encoding: str | None = None) -> Iterator[Found]:
    """Each whole element that has one of these local names, with those around it, outermost first.

    It is taken out of its parent, so the tree does not grow. All that comes before a fault is given before the error.
    """
    return _Parser(names).read(source, encoding)


class _Parser:
    def __init__(self, names: Collection[str]) -> None:
        self.tree, self._names = TreeBuilder(), names
        self._open: list[Element] = []
        self._found: list[Found] = []

    def read(self, source: bytes | IO[bytes], encoding: str | None) -> Iterator[Found]:
        parser = expat.ParserCreate(namespace_separator="}")
        parser.buffer_text = parser.specified_attributes = True  # a DTD's default would be copied to every element
        parser.UseForeignDTD(True)  # none is read, but &nbsp; is then no fault
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self.tree.data, _check_entity
        parser.SkippedEntityHandler = lambda name, _: self.tree.data(html5.get(f"{name};", ""))
        try:
            for number, chunk in enumerate(_chunks(source, encoding)):
                parser.Parse(_CONTROL.sub(" ", chunk if number else chunk.lstrip("\ufeff \t\r\n")))
                yield from self._found
                self._found.clear()
            parser.Parse("", True)
        except (expat.ExpatError, UnicodeError, LookupError) as error:
            yield from self._found
            raise UnreadableError(f"The XML cannot be read: {error}. The file is damaged.") from None
        yield from self._found

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) >= DEEPEST_ELEMENT:
            raise UnreadableError(f"The XML is too deeply nested: the limit is {DEEPEST_ELEMENT} levels.")
        if attributes:
            attributes = {f"{{{name}" if "}" in name else name: value for name, value in attributes.items()}
        self._open.append(self.tree.start(f"{{{tag}" if "}" in tag else tag, attributes))

    def _end(self, tag: str) -> None:
        element = self._open.pop()
        self.tree.end(element.tag)
        if self._names and tag.rpartition("}")[2] in self._names:
            if self._open:
                del self._open[-1][-1]
            self._found.append((element, tuple(self._open)))


def _check_entity(name: str, _is_parameter: bool, value: str | None, *_: str | None) -> None:
    if value is None:
        raise UnreadableError(f"The XML has an undefined entity: '{name}' is outside the file, which is never read.")
    if "&" in value or len(value) > _LONGEST_ENTITY:
        raise UnreadableError(f"The XML's entity '{name}' is long or nested, and is refused to prevent amplification.")


def _chunks(source: bytes | IO[bytes], encoding: str | None) -> Iterator[str]:
    """Expat itself knows neither GBK nor Big5."""
    data = source if isinstance(source, bytes) else source.read(_CHUNK)
    if not encoding and (declared := _DECLARED.match(data)):
        # Windows writes all of GBK under the older name.
        encoding = re.sub("(?i)^gb(?:2312|k)$", "gb18030", declared[1].decode())
    if isinstance(source, bytes):
        text = decode(data, encoding) if data else ""
        yield from (text[start : start + _CHUNK] for start in range(0, len(text), _CHUNK))
        return
    encoding = encoding or ("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8")
    "".encode(encoding)  # refuses a codec that is not for text, such as zlib
    decoder = codecs.getincrementaldecoder(encoding)()
    while data:
        yield decoder.decode(data)
        data = source.read(_CHUNK)
