"""Bytes to text."""

import chardet

from lessontag.errors import UnreadableError

# What schools' computers write. Leaving out the rest keeps short files from being taken for rare encodings.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le gb18030 big5 cp1251 koi8-r mac-cyrillic cp866 cp1252".split()


def decode(data: bytes, encoding: str | None = None) -> str:
    name = encoding or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if name is None:
        raise UnreadableError("The file is in an unsupported format. If it is text, name its encoding.")
    try:
        return data.decode(name).removeprefix("\ufeff")
    except LookupError:
        raise UnreadableError(f"There is no text encoding called '{name}'.") from None
    except UnicodeError:
        raise UnreadableError(
            f"The file is not in the encoding '{name}'. Save it as UTF-8 or name its encoding."
        ) from None
