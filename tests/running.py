"""The product as a user runs it: commands, and `lessontag serve` over HTTP."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import requests

from tests.servers import wait_for

COMMAND = (sys.executable, "-m", "lessontag.cli")


def environment(home, **settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("LESSONTAG_")}
    chosen = {f"LESSONTAG_{name.upper()}": str(value) for name, value in {"home": home, **settings}.items() if value}
    return inherited | chosen


def lessontag(env, *arguments, check=True, command=COMMAND):
    done = subprocess.run([*command, *map(str, arguments)], env=env, capture_output=True, text=True, cwd="/")
    assert not check or done.returncode == 0, done.stderr
    return done


class Client(requests.Session):
    def __init__(self, address, key=None):
        super().__init__()
        self.address, self.trust_env = address, False
        if key:
            self.headers["Authorization"] = f"Bearer {key}"

    def api(self, method, path="", **options):
        return self.request(method, f"{self.address}/api/v1/resources{path}", timeout=60, **options)

    def upload(self, **options):
        reply = self.api("POST", **options)
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def read(self, resource_id):
        return self.api("GET", f"/{resource_id}").json()

    def settled(self, resource_id):
        return wait_for(lambda: (found := self.read(resource_id)).get("status") in ("tagged", "failed") and found)

    def search(self, **filters):
        return self.api("GET", params=filters).json()


class Service:
    def __init__(self, env, arguments=("--port", "0"), command=COMMAND):
        self.env, self._command = env, command
        self.log = Path(f"{env['LESSONTAG_HOME']}.log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", *arguments], env=env, cwd="/", stdout=log, stderr=log, start_new_session=True
            )
        wait_for(lambda: "curl" in self.log.read_text() or self.process.poll() is not None)
        said = self.log.read_text()
        assert self.process.poll() is None, said
        self.address = re.search(r"running at (\S+)", said)[1]
        self.link = re.search(r"\S+/signin/\S+", said)[0]
        self.curl = re.search(r"curl .*", said)[0]

    def client(self, role="admin"):
        key = lessontag(self.env, "key", "create", role, "--role", role, command=self._command).stdout.strip()
        return Client(self.address, key)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def part(self, last_argument):
        return next(child for child in self.descendants() if child.cmdline()[-1:] == [last_argument])

    def close(self):
        """As Ctrl-C does."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(30)
