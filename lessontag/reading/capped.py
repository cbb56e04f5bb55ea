"""Reading in a child process, so that a file which hangs or kills its reader fails alone."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Event

from lessontag.errors import TooSlowError, UnreadableError
from lessontag.reading.document import Document
from lessontag.reading.package import Package
from lessontag.reading.request import Request, decode_result, encode


class CappedReader:
    """Keeps one child for many files, and starts another when it dies."""

    def __init__(self, memory_mb: int, stopping: Event | None = None) -> None:
        self._memory_mb = memory_mb
        self._stopping = stopping or Event()
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def read(self, request: Request, seconds: float) -> Document | Package:
        """Raises `InterruptedError` if `stopping` is set while the file is being read."""
        channel = self.start()
        deadline = time.monotonic() + seconds
        try:
            channel.send_bytes(encode([request, seconds]))
            while not channel.poll(0.1):
                if self._stopping.is_set():
                    self.close()
                    raise InterruptedError
                if time.monotonic() > deadline:
                    self.close()
                    raise TooSlowError(f"Reading the file took too long: the limit is {seconds:g} seconds.")
            reply = channel.recv_bytes()
        except EOFError, ConnectionError:
            self.close()
            raise UnreadableError(
                f"The file stopped its reader: it is damaged, or needs more than {self._memory_mb} MB of memory."
            ) from None
        return decode_result(reply)

    def start(self) -> Connection:
        if self._child and self._child[0].poll() is not None:
            self.close()
        if self._child is None:
            ours, theirs = socket.socketpair()
            with theirs:
                # -P: a module in the working folder must not stand in for a library.
                command = [sys.executable, "-P", "-m", "lessontag.reading.child", str(self._memory_mb)]
                process = subprocess.Popen(
                    command,
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    process_group=0,
                    env=os.environ
                    | {"OPENBLAS_NUM_THREADS": "1"},  # each thread has buffers that count against the cap
                )
            self._child = process, Connection(ours.detach())
            # Its start-up is not counted against the first file's time.
            with suppress(EOFError, ConnectionError):
                self._child[1].recv_bytes()
        return self._child[1]

    def close(self) -> None:
        if self._child:
            process, channel = self._child
            self._child = None
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # with any OCR engine that it has started
            process.wait()
            channel.close()
