"""Choosing a file's reader: by its content first, since names are often wrong."""

import mimetypes
import re
from collections.abc import Callable
from pathlib import PurePath

import anydoc

from lessontag.errors import UnreadableError
from lessontag.reading.document import Document
from lessontag.reading.finishing import finished_document, finished_package
from lessontag.reading.markup import read_html, read_markdown
from lessontag.reading.office import read_office
from lessontag.reading.package import Package
from lessontag.reading.packages import read_package
from lessontag.reading.pdf import read_pdf
from lessontag.reading.plain import read_plain
from lessontag.reading.request import Request

# Formats with no signature, by extension. Any other file that decodes is plain text.
_TEXT_READERS: dict[str, Callable[[bytes, str | None], Document]] = {
    ".html": read_html,
    ".htm": read_html,
    ".xhtml": read_html,
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".txt": read_plain,
    ".csv": read_plain,
}
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<\?xml")
# Sites export web pages and bare tables under the names of Word and Excel files.
_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|meta |table)", re.IGNORECASE)
_ARCHIVE = (b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b", b"Rar!\x1a", b"7z\xbc\xaf")
_OLE = b"\xd0\xcf\x11\xe0"
_SUPPORTED = "Word, PowerPoint, Excel, OpenDocument, PDF, RTF, EPUB, HTML, Markdown and plain text"


def read_file(request: Request) -> Document | Package:
    """What a file holds, or an `UnreadableError` that names the cause."""
    found = read_package(request)
    if found is None:
        return read_document(request.path.read_bytes(), request.filename, request.encoding)
    return finished_package(found, request.room) if isinstance(found, Package) else finished_document(found)


def read_document(data: bytes, filename: str, encoding: str | None = None) -> Document:
    if not data:
        raise UnreadableError("The file is empty.")
    try:
        document = _read(data, PurePath(filename).suffix.lower(), encoding)
    except anydoc.EncryptedError:
        raise UnreadableError("The file is encrypted. Save a copy without its password.") from None
    except anydoc.ResourceLimitError as error:
        raise UnreadableError(f"The file is too large or too deeply nested to read ({error}).") from None
    except anydoc.ConvertError as error:
        raise UnreadableError(f"The file is damaged ({error}). Save or export it again.") from None
    return finished_document(document)


def _read(data: bytes, extension: str, encoding: str | None) -> Document:
    kind = anydoc.format_from_bytes(data)
    if kind is None:
        if _HTML.match(data):
            return read_html(data, encoding)
        if extension not in _TEXT_READERS:
            # An encrypted Office file is an OLE container with no mark of its kind.
            kind = "docx" if data.startswith(_OLE) else anydoc.format_from_extension(extension)
    if kind is not None:
        return read_pdf(data) if kind == "pdf" else read_office(data, kind)
    if unsupported := _unsupported_kind(data, extension):
        raise UnreadableError(f"The file is {unsupported}, an unsupported format. Lessontag reads {_SUPPORTED}.")
    return _TEXT_READERS.get(extension, read_plain)(data, encoding)


def _unsupported_kind(data: bytes, extension: str) -> str | None:
    if data.startswith(_ARCHIVE):
        return "an archive or a course package"
    if extension not in _TEXT_READERS and (extension == ".xml" or _XML.match(data)):
        return "XML"
    if extension in (".mht", ".mhtml", ".eml"):
        return "a web archive or an email"
    family = mimetypes.types_map.get(extension, "").partition("/")[0]
    return {"image": "a picture", "audio": "a sound recording", "video": "a video"}.get(family)
