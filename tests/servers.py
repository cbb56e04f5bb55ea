"""Real Postgres and Redis servers on free loopback ports, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path

import psycopg

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60, pause=0.03):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return found


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = debian[-1] if debian else shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    assert found, f"{name} is not installed. `make test` installs it, or says how to."
    return str(found)


class Postgres:
    def __init__(self, durable=False):
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="lessontag-postgres-"))
        self._numbers = count()
        self._options = f"-p {self.port} -h 127.0.0.1 -k '' {'' if durable else '-F'}"
        # Postgres refuses to run as root.
        self._user = {"user": "nobody"} if os.geteuid() == 0 else {}
        if self._user:
            shutil.chown(self._folder, "nobody")
        self._run("initdb", "-U", "lessontag", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.start()

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", self._options)

    def stop(self):
        self._run("pg_ctl", "stop", "-w", "-m", "fast")

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self):
        address, name = f"postgresql://lessontag@127.0.0.1:{self.port}", f"school_{next(self._numbers)}"
        with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

    def _run(self, name, *arguments):
        command = [program(name), "-D", self._folder / "data", *arguments]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL, **self._user)


class Redis:
    def __init__(self):
        self.port = free_port()
        self._numbers = count()
        self.start()

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", "", "--databases", "1000"]
        self._process = subprocess.Popen([program("redis-server"), *options], cwd=tempfile.gettempdir(), **QUIET)
        wait_for(lambda: is_listening(self.port))

    def close(self):
        self._process.kill()
        self._process.wait()

    def new_database(self):
        return f"redis://127.0.0.1:{self.port}/{next(self._numbers)}"
