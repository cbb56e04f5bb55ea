"""What a request may hold. A file goes to disk as it arrives, and anything else is held in memory."""

from tempfile import SpooledTemporaryFile
from typing import IO

from flask import Request, request

from lessontag.errors import InvalidError
from lms_adapter.state import catalogue

_MOST_IN_MEMORY_MB = 200
_FORM_OVERHEAD = 1 << 16
_SPOOL_FROM = 1 << 20


class LimitedRequest(Request):
    max_form_memory_size = _MOST_IN_MEMORY_MB << 20

    @property
    def limit_mb(self) -> int:
        limit = catalogue().settings.max_upload_mb
        return limit if self.mimetype == "multipart/form-data" else min(limit, _MOST_IN_MEMORY_MB)

    @property  # type: ignore[misc]
    def max_content_length(self) -> int:  # type: ignore[override]
        return (self.limit_mb << 20) + _FORM_OVERHEAD

    def _get_file_stream(self, *_: object, **__: object) -> IO[bytes]:
        """In the home, since the system's temporary folder is often memory."""
        return SpooledTemporaryFile(_SPOOL_FROM, dir=str(catalogue().settings.folder("files/incoming")))


def refuse_repeats() -> None:
    if repeated := [name for name, values in request.args.lists() if len(values) > 1]:
        raise InvalidError(f"'{repeated[0]}' is given more than once. A filter takes one value.")
