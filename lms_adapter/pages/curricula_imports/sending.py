"""A file that is read in memory for one request, and not kept."""

from flask import request

from lessontag.errors import InvalidError, TooLargeError
from lms_adapter.state import catalogue

_MOST_MB = 20
_FORM_OVERHEAD = 1 << 16


def limit_mb() -> int:
    return min(_MOST_MB, catalogue().settings.max_upload_mb)


def sent_file() -> tuple[bytes, str]:
    """Its bytes and its name. Call it before the form is read, so that a large one is refused unread."""
    most, refusal = limit_mb() << 20, TooLargeError(f"The file is too large: the limit is {limit_mb()} MB.")
    if (request.content_length or 0) > most + _FORM_OVERHEAD:
        raise refusal
    if len(data := request.files["file"].read(most + 1)) > most:
        raise refusal
    if not data:
        raise InvalidError("The file is empty.")
    return data, request.files["file"].filename or ""


def go_to(address: str) -> tuple[str, int, dict[str, str]]:
    """Not a redirect, which the script's request would follow, spending the note that is left for the next page."""
    return "", 201, {"Location": address}
