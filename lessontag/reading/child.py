"""The process behind `CappedReader`. It answers on the socket that is its standard input."""

import math
import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from lessontag.errors import UnreadableError
from lessontag.reading.formats import read_file
from lessontag.reading.request import decode_request, encode


def main(memory_mb: int) -> None:
    with suppress(ValueError):  # macOS refuses the cap
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))
    channel = Connection(0)
    channel.send_bytes(b"ready")
    while True:
        request, seconds = decode_request(channel.recv_bytes())
        # Ends a hung reader whose parent was killed and so cannot end it.
        signal.alarm(math.ceil(seconds) + 2)
        try:
            reply = encode(read_file(request))
        except UnreadableError as error:
            reply = encode(error)
        except OSError as error:
            reply = encode(UnreadableError(f"The file cannot be opened: {error.strerror}."))
        signal.alarm(0)
        channel.send_bytes(reply)


if __name__ == "__main__":
    with suppress(EOFError):
        main(int(sys.argv[1]))
