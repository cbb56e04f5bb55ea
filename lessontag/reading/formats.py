"""Choosing a file's reader: by its content first, since names are often wrong."""

import mimetypes
import re
from functools import partial
from pathlib import PurePath

import anydoc
import chardet

from lessontag.errors import NoTextError, UnreadableError
from lessontag.reading.banks import read_bank
from lessontag.reading.compound import ENCRYPTED, OLE, identified, refuse_old_word
from lessontag.reading.decoding import decode
from lessontag.reading.document import Document, tidy
from lessontag.reading.finishing import finished_document, finished_package
from lessontag.reading.office import read_office
from lessontag.reading.package import Package
from lessontag.reading.packages import read_package
from lessontag.reading.pdf import read_pdf
from lessontag.reading.pictures import is_picture, read_pictures
from lessontag.reading.plain import named_reader, read_plain, signed_reader
from lessontag.reading.request import Request
from lessontag.reading.webarchives import read_web_archive

MOST_DOCUMENT_MB = 800  # a package is streamed, but anything else is read whole
_HEAD, _DEEPEST_IMPORT = 2048, 2
_WEB_ARCHIVE = re.compile(rb"(?i)(?:[\w-]+:[^\n]*\n|[ \t][^\n]*\n)*?content-type:\s*multipart/related")
_MEDIA = {"image": "a drawing", "audio": "a sound recording", "video": "a video"}
# Those that Python's table of types lacks.
_MEDIA_NAMES = dict.fromkeys((".swf", ".rm", ".rmvb", ".mts", ".vob", ".asf"), "video") | {".wma": "audio"}


def read_file(request: Request) -> Document | Package:
    """What a file holds, or an `UnreadableError` that names the cause."""
    found = read_package(request) or _read_single(request)
    return finished_package(found, request.room) if isinstance(found, Package) else finished_document(found)


def read_document(data: bytes, filename: str, encoding: str | None = None, ocr: bool = False) -> Document:
    if not data:
        raise UnreadableError("The file is empty.")
    try:
        return finished_document(_read(data, PurePath(filename).suffix.lower(), encoding, ocr))
    except anydoc.EncryptedError:
        raise UnreadableError(ENCRYPTED) from None
    except anydoc.ResourceLimitError as error:
        raise UnreadableError(f"The file is too large or too deeply nested to read ({error}).") from None
    except anydoc.ConvertError as error:
        raise UnreadableError(f"The file is damaged ({error}). Save or export it again.") from None


def _read_single(request: Request) -> Document | Package:
    with request.path.open("rb") as file:
        head = file.read(_HEAD)
    if not is_picture(head) and (medium := _medium(head, PurePath(request.filename).suffix.lower())):
        raise NoTextError(f"The file is {medium}, and holds no text that can be read.")
    if request.path.stat().st_size > MOST_DOCUMENT_MB << 20:
        raise UnreadableError(f"The file is too large: the limit is {MOST_DOCUMENT_MB} MB, but for packages and films.")
    data = request.path.read_bytes()
    may_be_bank = data and not is_picture(head) and anydoc.format_from_bytes(data) in (None, "xlsx", "ods", "csv")
    bank = read_bank(data, request.filename, request.encoding, request.room) if may_be_bank else None
    return bank or read_document(data, request.filename, request.encoding, request.ocr)


def _medium(head: bytes, extension: str) -> str | None:
    """By its signature, or by its name where it is plainly not text and nothing else claims it."""
    kind = chardet.detect(head)["mime_type"] or ""
    if kind == "application/octet-stream" and not head.startswith(OLE):
        kind = _MEDIA_NAMES.get(extension) or mimetypes.types_map.get(extension, "")
    return _MEDIA["image"] if extension == ".svg" and b"<svg" in head else _MEDIA.get(kind.partition("/")[0])


def _imported(depth: int, data: bytes) -> str:
    if depth > _DEEPEST_IMPORT:
        raise UnreadableError("The file is too deeply nested: it holds documents within documents. Save it again.")
    is_markup = data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<")
    return tidy(_read(data, ".html" if is_markup else "", None, ocr=False, depth=depth).text) if data else ""


def _read(data: bytes, extension: str, encoding: str | None, ocr: bool, depth: int = 0) -> Document:
    if is_picture(data[:_HEAD]):
        return read_pictures([data], ocr)
    refuse_old_word(data)
    if not (kind := anydoc.format_from_bytes(data)) and data.startswith(OLE):
        data, kind = identified(data)
    if kind:
        return read_pdf(data, ocr) if kind == "pdf" else read_office(data, kind, ocr, partial(_imported, depth + 1))
    if _WEB_ARCHIVE.match(data[:_HEAD]):
        return read_web_archive(data, encoding)
    claimed = None if extension == ".csv" else anydoc.format_from_extension(extension)
    damaged = UnreadableError(f"The file is damaged: it is not the {extension} file that its name says. Save it again.")
    try:
        text = decode(data, encoding)
    except UnreadableError as error:
        raise damaged if claimed and not encoding else error from None
    if reader := signed_reader(text):
        return reader(text)
    # Text that was saved under a document's name is read. A few stray words are what is left of a failed download.
    if claimed and (len(text) < 100 or text.startswith(("%PDF", "PK", "{\\rtf"))):
        raise damaged
    return read_plain(text) if claimed else named_reader(extension)(text)
