"""The process behind `CappedReader`. It answers on the socket that is its standard input."""

import json
import math
import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from lessontag.errors import UnreadableError
from lessontag.reading.formats import read_document


def main(memory_mb: int) -> None:
    with suppress(ValueError):  # macOS refuses the cap
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))
    channel = Connection(0)
    channel.send_bytes(b"ready")
    while True:
        path, filename, encoding, seconds = json.loads(channel.recv_bytes())
        # Ends a hung reader whose parent was killed and so cannot end it.
        signal.alarm(math.ceil(seconds) + 2)
        try:
            document = read_document(Path(path).read_bytes(), filename, encoding)
            reply = {"text": document.text, "places": document.places, "notice": document.notice}
        except UnreadableError as error:
            reply = {"error": str(error)}
        except OSError as error:
            reply = {"error": f"The file cannot be opened: {error.strerror}."}
        signal.alarm(0)
        channel.send_bytes(json.dumps(reply, ensure_ascii=False).encode())


if __name__ == "__main__":
    with suppress(EOFError):
        main(int(sys.argv[1]))
