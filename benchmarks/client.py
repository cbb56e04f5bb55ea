"""A keep-alive HTTP client. `requests` would take a large share of the cores that the service is timed on."""

import json
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks.corpora import json_lines
from tests.servers import wait_for

RESOURCES = "/api/v1/resources"
_BOUNDARY = "lessontag-benchmark-boundary"
_BATCH_LINES = 500
# gunicorn closes a connection that has been idle for two seconds.
_IDLE_SECONDS = 1
_PATIENCE_SECONDS = 300


class Client:
    def __init__(self, address, key=None):
        self._address, self._key, self._used = address, key, 0
        self._connection = HTTPConnection(urlsplit(address).netloc, timeout=_PATIENCE_SECONDS)

    def another(self):
        return Client(self._address, self._key)

    def close(self):
        self._connection.close()

    def send(self, method, path, body=None, kind=None):
        if time.monotonic() - self._used > _IDLE_SECONDS:
            self._connection.close()
        headers = {"Authorization": self._key and f"Bearer {self._key}", "Content-Type": kind}
        self._connection.request(method, path, body, {name: value for name, value in headers.items() if value})
        reply = self._connection.getresponse()
        content, self._used = reply.read(), time.monotonic()
        assert reply.status in (200, 202), f"{method} {path}: {reply.status} {content[:500]}"
        return content

    def get(self, path):
        return json.loads(self.send("GET", path))

    def post_text(self, text):
        return json.loads(self.send("POST", RESOURCES, json_lines([{"text": text}]), "application/json"))["id"]

    def post_file(self, name, content):
        head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{_BOUNDARY}--\r\n".encode()
        return json.loads(self.send("POST", RESOURCES, body, f"multipart/form-data; boundary={_BOUNDARY}"))["id"]

    def post_batches(self, texts):
        results = []
        for start in range(0, len(texts), _BATCH_LINES):
            body = json_lines({"text": text} for text in texts[start : start + _BATCH_LINES])
            results += json.loads(self.send("POST", f"{RESOURCES}/batch", body, "application/x-ndjson"))["results"]
        assert [result["status"] for result in results] == ["queued"] * len(texts), "a line was refused"
        return [result["id"] for result in results]

    def labelled(self, resource_id, pause=0.002):
        """Wait for the resource to be tagged. False if it got no labels, as a text in no supported language does."""

        def settled():
            resource = self.get(f"{RESOURCES}/{resource_id}")
            return resource["status"] in ("tagged", "failed") and resource

        resource = wait_for(settled, _PATIENCE_SECONDS, pause)
        assert resource["status"] == "tagged", resource
        return bool(resource["subject"] and resource["age"])

    def wait_until_idle(self):
        wait_for(lambda: self.get("/healthz")["waiting"] == 0, _PATIENCE_SECONDS, pause=0.05)
