"""Zip, tar and gzip, each as a list of entries that can be opened."""

import bz2
import gzip
import io
import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from compression.zstd import ZstdError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryFile
from typing import IO, Any

import chardet

from lessontag.errors import UnreadableError
from lessontag.reading.decoding import decode
from lessontag.reading.request import Request

MOST_ENTRIES = 250_000  # a Moodle activity takes about twelve
MOST_PARSED_MB, MOST_LONE_MB = 256, 800
ENCRYPTED = "The file is encrypted. Pack it again without a password."

_BLOCK = 512
_COMPRESSED: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b\x08": gzip.open, b"\xfd7zXZ\0": lzma.open}
_COMPRESSED |= {b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)}
_FAULTS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    ZstdError,
    EOFError,
    ValueError,
    OverflowError,
)
_PARSED = (".xml", ".qti", ".dat", ".json", ".js", ".html", ".htm", ".xhtml")
# A few short names are too little to tell every encoding from every other.
_NAME_ENCODINGS = ("utf-8", "gb18030", "big5", "cp866", "cp1251", "cp437")
_LINK = "The entry is a link to another file, and links are not followed."


@dataclass(frozen=True)
class Entry:
    size: int
    offset: int
    open: Callable[[], Any]
    fault: str | None = None
    """Why it cannot be opened."""


@contextmanager
def damage(message: str = "The archive is damaged or cut short. Download or export it again.") -> Iterator[None]:
    try:
        yield
    except NotImplementedError:
        raise UnreadableError("The file is packed by an unsupported method. Pack it as an ordinary zip.") from None
    except _FAULTS:
        raise UnreadableError(message) from None
    except OSError as error:
        if error.errno not in (None, 22):  # gzip and bzip2 give none, and a wild offset gives 22; others are the disk's
            raise
        raise UnreadableError(message) from None


def zip_entries(request: Request, stack: ExitStack) -> dict[str, Entry]:
    file = stack.enter_context(request.path.open("rb"))
    _check_count(_declared_count(file))
    with damage():
        archive = stack.enter_context(zipfile.ZipFile(file))
    infos = archive.infolist()
    _check_count(len(infos))
    # Without the flag or the extra field that give UTF-8, zipfile has read the name as cp437.
    given = [
        info.filename
        if info.flag_bits & 0x800 or info.filename != info.orig_filename
        else info.filename.encode("cp437")
        for info in infos
    ]
    entries = {}
    for name, info in zip(_names(given, request.encoding), infos, strict=True):
        fault = ENCRYPTED if info.flag_bits & 0x41 else _LINK if stat.S_ISLNK(info.external_attr >> 16) else None
        if not name.endswith("/"):
            entries[name] = Entry(info.file_size, info.header_offset, partial(archive.open, info), fault)
    return entries


def stream_entries(request: Request, head: bytes, stack: ExitStack) -> dict[str, Entry] | None:
    """A tar's entries, or the one file that was compressed. None for anything else."""
    opener = next((each for mark, each in _COMPRESSED.items() if head.startswith(mark)), None)
    if opener is None:
        return _tar_entries(request, stack.enter_context(request.path.open("rb")), stack) if _is_tar(head) else None
    with damage():
        stream = stack.enter_context(opener(request.path))
        if _is_tar(stream.read(_BLOCK)):
            return _tar_entries(request, stream, stack)
        while stream.read(1 << 20):  # it declares no size that can be trusted
            request.room.check(size=stream.tell())
            if stream.tell() > MOST_LONE_MB << 20:
                raise UnreadableError(f"The file is too large: the limit is {MOST_LONE_MB} MB unpacked.")
    name = PurePath(request.filename)
    inner = name.stem if name.suffix.lower() in (".gz", ".bz2", ".xz") else name.name
    return {inner.lstrip(".") or "file": Entry(stream.tell(), 0, partial(opener, request.path))}


def _is_tar(head: bytes) -> bool:
    with suppress(tarfile.HeaderError):
        return bool(tarfile.TarInfo.frombuf(head[:_BLOCK], "utf-8", "surrogateescape"))
    return False


def _tar_entries(request: Request, stream: IO[bytes], stack: ExitStack) -> dict[str, Entry]:
    """A compressed tar can only be read forwards. So this pass sets aside what may be parsed, and a second unpacks."""
    scratch = stack.enter_context(TemporaryFile(dir=request.folder))  # noqa: SIM115
    aside = stack.enter_context(zipfile.ZipFile(scratch, "w"))
    given: list[str | bytes] = []
    entries, size = [], 0
    with damage():
        stream.seek(0)
        tar = stack.enter_context(tarfile.TarFile(fileobj=stream, encoding="utf-8"))
        for number, info in enumerate(tar, 1):
            _check_count(number)
            size += max(info.size, 0)
            request.room.check(size=size)
            if not (info.isfile() or info.issym() or info.islnk()):
                continue
            opener: Callable[[], Any] = partial(tar.extractfile, info)
            if info.isfile() and info.name.lower().endswith(_PARSED) and info.size <= MOST_PARSED_MB << 20:
                with opener() as source, aside.open(str(number), "w") as copy:
                    shutil.copyfileobj(source, copy)
                opener = partial(aside.open, str(number))
            given.append(info.name if info.name.isprintable() else info.name.encode(errors="surrogateescape"))
            entries.append(Entry(info.size, info.offset, opener, None if info.isfile() else _LINK))
        # tarfile takes a broken header for the end. Reading on also checks gzip's sum.
        if stream.tell() < tar.offset + _BLOCK or stream.read(1 << 20).strip(b"\0"):
            raise EOFError
    return dict(zip(_names(given, request.encoding), entries, strict=True))


def _names(given: Sequence[str | bytes], encoding: str | None) -> Iterator[str]:
    coded = b"\n".join(name for name in given if isinstance(name, bytes) and not name.isascii())
    encoding = encoding or chardet.detect(coded, include_encodings=_NAME_ENCODINGS, prefer_superset=True)["encoding"]
    for name in given:
        if isinstance(name, bytes):
            name = name.decode() if name.isascii() else decode(name, encoding)
        parts = name.replace("\\", "/").split("/")
        yield "/".join(part for part in parts if part not in ("", ".")) + "/" * (parts[-1] in ("", "."))


def _declared_count(file: IO[bytes]) -> int:
    """From a zip's last record, since zipfile loads the whole list first. Only Zip64 can declare too many."""
    file.seek(max(file.seek(0, io.SEEK_END) - 98, 0))
    tail = file.read()
    return int.from_bytes(tail[32:40], "little") if tail.startswith(b"PK\x06\x06") else 0


def _check_count(count: int) -> None:
    if count > MOST_ENTRIES:
        raise UnreadableError(f"The archive has too many entries: the limit is {MOST_ENTRIES:,}.")
