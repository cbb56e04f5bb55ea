"""A web page saved as one file, as browsers and Word save it, often under the name of a Word file."""

import email.policy

from lessontag.errors import UnreadableError
from lessontag.reading.decoding import decode
from lessontag.reading.document import Document
from lessontag.reading.markup import html_document


def read_web_archive(data: bytes, encoding: str | None) -> Document:
    message = email.message_from_bytes(data, policy=email.policy.compat32)
    pages = (part.get_payload(decode=True) for part in message.walk() if part.get_content_type() == "text/html")
    if not isinstance(page := next(pages, None), bytes):
        raise UnreadableError("The web archive is damaged: it holds no page.")
    return html_document(decode(page, encoding))
