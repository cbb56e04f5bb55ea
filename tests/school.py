"""The real adapter, catalogue and pipeline in one process, so that a test decides when the worker runs."""

import io
import json

from lessontag.catalogue import accounts, jobs
from lessontag.catalogue.curricula import save_curriculum
from lessontag.curriculum.importing import read_curriculum
from lessontag.pipeline import Pipeline
from lms_adapter.app import create_app

RESOURCES = "/api/v1/resources"


class School:
    def __init__(self, settings, tagger):
        self.app = create_app(settings)
        self.catalogue = self.app.extensions["catalogue"]
        self.pipeline = Pipeline(self.catalogue, lambda _: None)
        self.pipeline.tagger = tagger
        self.admin = self.caller("admin")

    def do(self, function, *arguments, **options):
        """Call a catalogue function in a transaction of its own."""
        with self.catalogue.database.writing() as connection:
            return function(connection, *arguments, **options)

    def caller(self, role, source=None, courses=()):
        return Caller(self.app, self.do(accounts.create_key, role, role, source, courses))

    def work(self):
        for queue in jobs.QUEUES:
            self.pipeline.drain(queue)
        if self.do(jobs.waiting_queues):
            self.work()

    def add(self, text, **fields):
        resource_id = self.admin.add(text, **fields)
        self.work()
        return resource_id

    def import_curriculum(self, name, table):
        return self.do(save_curriculum, read_curriculum(table.encode(), name))

    def stored_files(self):
        return [path for path in self.catalogue.settings.folder("files").rglob("*") if path.is_file()]

    def close(self):
        self.pipeline.close()
        self.app.extensions["waker"].close()
        self.catalogue.close()


class Caller:
    def __init__(self, app, key):
        self.key, self._app = key, app

    def send(self, method, path="", base=RESOURCES, **options):
        headers = {"Authorization": f"Bearer {self.key}"}
        reply = self._app.test_client().open(f"{base}{path}", method=method, headers=headers, buffered=True, **options)
        reply.request.input_stream.close()
        return reply

    def post_file(self, data, name, **fields):
        return self.send("POST", data={"file": (io.BytesIO(data), name), **fields})

    def add(self, text, **fields):
        return _accepted(self.send("POST", data=json.dumps({"text": text, **fields}), content_type="application/json"))

    def add_file(self, data, name, **fields):
        return _accepted(self.post_file(data, name, **fields))

    def read(self, resource_id):
        return self.send("GET", f"/{resource_id}").json

    def correct(self, resource_id, **correction):
        reply = self.send("PATCH", f"/{resource_id}/labels", json=correction)
        assert reply.status_code == 200, reply.text
        return reply.json

    def search(self, **filters):
        reply = self.send("GET", query_string=filters)
        assert reply.status_code == 200, reply.text
        return reply.json

    def found(self, **filters):
        return [item["id"] for item in self.search(**filters)["items"]]


def _accepted(reply):
    assert (reply.status_code, reply.json.get("status")) == (202, "queued"), reply.text
    return reply.json["id"]
