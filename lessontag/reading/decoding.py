"""Bytes to text."""

from charset_normalizer import from_bytes

from lessontag.errors import UnreadableError

# What schools' computers write. Leaving out the rest keeps short files from being taken for rare encodings.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "gb18030", "big5", "cp1251", "koi8_r", "mac_cyrillic", "cp1252"]


def decode(data: bytes, encoding: str | None = None) -> str:
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except LookupError:
            raise UnreadableError(f"There is no text encoding called '{encoding}'.") from None
        except UnicodeError:
            raise UnreadableError(f"The file is not in the encoding '{encoding}'.") from None
    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise UnreadableError(
            "The file is in an unsupported format, or is text in an encoding that cannot be told. "
            "If it is text, save it as UTF-8 or name its encoding."
        )
    return str(match)
