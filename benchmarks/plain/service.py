"""The plain service: one INSERT and one Celery task for each upload. Its routes are Lessontag's."""

import io
import os
import threading
from functools import cache
from pathlib import Path

import psycopg
from celery import Celery
from flask import Flask, request
from psycopg.types.json import Jsonb

web = Flask(__name__)
celery = Celery("plain", broker=os.environ["PLAIN_BROKER_URL"], task_ignore_result=True)
_thread = threading.local()


def _execute(statement, *values):
    if not hasattr(_thread, "connection"):
        _thread.connection = psycopg.connect(os.environ["PLAIN_DATABASE_URL"], autocommit=True)
    return _thread.connection.execute(statement, values)


@web.post("/api/v1/resources")
def create():
    text, file = (None, request.files["file"].read()) if request.files else (request.json["text"], None)
    (resource_id,) = _execute("INSERT INTO resources (text, file) VALUES (%s, %s) RETURNING id", text, file).fetchone()
    tag.delay(resource_id)
    return {"id": resource_id, "status": "queued"}, 202


@web.get("/api/v1/resources/<int:resource_id>")
def read(resource_id):
    (labels,) = _execute("SELECT labels FROM resources WHERE id = %s", resource_id).fetchone()
    return {"status": "tagged", **labels} if labels else {"status": "queued"}


@web.get("/healthz")
def health():
    return {"waiting": _execute("SELECT count(*) FROM resources WHERE labels IS NULL").fetchone()[0]}


@cache
def _pipeline():
    from benchmarks.plain.pipeline import Pipeline

    return Pipeline(Path(os.environ["PLAIN_MODELS"]))


@celery.task
def tag(resource_id):
    text, file = _execute("SELECT text, file FROM resources WHERE id = %s", resource_id).fetchone()
    if file:
        import docx

        text = "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(file)).paragraphs)
        _execute("UPDATE resources SET text = %s WHERE id = %s", text, resource_id)
    [(tokens, labels)] = _pipeline().tag([text])
    statement = "UPDATE resources SET labels = %s, words = to_tsvector('simple', %s) WHERE id = %s"
    _execute(statement, Jsonb(labels), tokens, resource_id)
