"""Bytes to text."""

import chardet

from lessontag.errors import UnreadableError


def decode(data: bytes, encoding: str | None = None) -> str:
    name = encoding or chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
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
