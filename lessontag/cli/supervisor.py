"""Keeping the service's parts running as child processes, and stopping them all."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress

import click

from lessontag.cli.run import PARTS, part_command, part_environment
from lessontag.errors import UnavailableError
from lessontag.processes import SUPERVISOR_VARIABLE

_GRACE_SECONDS = 10
_RESTART_SECONDS = 1


class Supervisor:
    def __init__(self, listener: socket.socket) -> None:
        self._listener = listener
        self._children: dict[str, subprocess.Popen[bytes]] = {}
        self._stopping = False

    def run(self, is_ready: Callable[[], bool], announce: Callable[[], None]) -> None:
        """Run until Ctrl-C or a termination signal. A part that dies is started again, unless it never came up."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._ask_to_stop)
        try:
            for part in PARTS:
                self._start(part)
            while not self._stopping and not is_ready():
                if dead := self._dead():
                    raise UnavailableError(f"The part '{dead[0]}' could not start. Its message is above.")
                time.sleep(0.05)
            if not self._stopping:
                announce()
            while not self._stopping:
                time.sleep(0.1)
                for part in self._dead():
                    click.echo(f"The part '{part}' stopped, and is being started again.", err=True)
                    self._kill(part)
                    time.sleep(_RESTART_SECONDS)
                    self._start(part)
        finally:
            self._stop()

    def _ask_to_stop(self, *_: object) -> None:
        self._stopping = True

    def _dead(self) -> list[str]:
        return [part for part, child in self._children.items() if child.poll() is not None]

    def _start(self, part: str) -> None:
        descriptor = self._listener.fileno()
        self._children[part] = subprocess.Popen(
            part_command(part, f"fd://{descriptor}"),
            env=part_environment() | {SUPERVISOR_VARIABLE: str(os.getpid())},
            pass_fds=[descriptor] if part == "adapter" else [],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C reaches only the supervisor, which then stops each part once
        )

    def _stop(self) -> None:
        for child in self._children.values():
            child.terminate()
        deadline = time.monotonic() + _GRACE_SECONDS
        for part, child in self._children.items():
            with suppress(subprocess.TimeoutExpired):
                child.wait(deadline - time.monotonic())
            self._kill(part)

    def _kill(self, part: str) -> None:
        """The part's whole process group: gunicorn has children of its own."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._children[part].pid, signal.SIGKILL)
        self._children[part].wait()
