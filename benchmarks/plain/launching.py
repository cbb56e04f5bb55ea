"""Starting and stopping the plain service."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psycopg

from tests.servers import free_port, is_listening, wait_for

# As in lms_adapter/server.py.
PROCESSES, THREADS = min(max((os.cpu_count() or 1) // 2, 1), 4), 8

_MODULE = "benchmarks.plain.service"
_SCHEMA = """
CREATE TABLE resources (id bigserial PRIMARY KEY, text text, file bytea, labels jsonb, words tsvector);
CREATE INDEX ON resources USING gin (words);
"""


@contextmanager
def service(models, database_url, broker_url):
    with psycopg.connect(database_url) as connection:
        connection.execute(_SCHEMA)
    env = os.environ | {"PLAIN_MODELS": str(models), "PLAIN_DATABASE_URL": database_url, "PLAIN_BROKER_URL": broker_url}
    # Celery's warning about root concerns pickled messages, and these are JSON.
    env["PYTHONWARNINGS"] = "ignore:You're running the worker with superuser"
    port = free_port()
    web = f"gunicorn {_MODULE}:web -b 127.0.0.1:{port} -w {PROCESSES} --threads {THREADS} --log-level warning"
    web += " --graceful-timeout 5 --no-control-socket"
    # Lessontag's own options. The solo pool spares each task the trip to a child process.
    worker = f"celery -q -A {_MODULE}:celery worker --pool solo --without-gossip --without-mingle --without-heartbeat"
    with ExitStack() as running:
        for command in (web, worker):
            process = subprocess.Popen([sys.executable, "-m", *command.split()], env=env, stdout=subprocess.DEVNULL)
            running.enter_context(process)
            running.callback(process.terminate)
        wait_for(lambda: is_listening(port))
        yield f"http://127.0.0.1:{port}"
