"""Uploads a second, from HTTP to stored labels."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import mean

from benchmarks.bench import CLUSTER, EMBEDDED
from benchmarks.client import Client
from benchmarks.plain.launching import PROCESSES, THREADS
from benchmarks.report import ratio, table

_TEXTS = 2000
_CONNECTIONS = 4


def run(bench):
    texts = bench.mixed_texts[: bench.scaled(_TEXTS)]
    # A new service for each row: none inherits warm caches or a filled table.
    rows = [[f"Plain, {CLUSTER}", "single POSTs", *_measure(bench.plain(), _post_singly, texts)]]
    for size in (CLUSTER, EMBEDDED):
        for way, post in (("single POSTs", _post_singly), ("/batch", Client.post_batches)):
            rows.append([f"Lessontag, {size}", way, *_measure(bench.lessontag(size), post, texts)])
    table(
        "Uploads a second",
        f"{len(texts):,} distinct texts, the three languages in turn, of {mean(map(len, texts)):,.0f} characters on "
        f"average. Single POSTs come over {_CONNECTIONS} keep-alive connections. Both services have {PROCESSES} × "
        f"{THREADS} gunicorn threads and one tagging process, and Postgres syncs to disk. The plain one does one "
        "INSERT and one Celery task for each upload, and checks no key. Every resource is read back afterwards.",
        ["Service", "Sent by", "With labels", "Accepted a second", "Tagged a second", "Against plain"],
        [[*row, ratio(row[-1], rows[0][-1])] for row in rows],
    )


def _measure(service, post, texts):
    with service as client:
        started = time.perf_counter()
        ids = post(client, texts)
        accepted = time.perf_counter() - started
        client.wait_until_idle()
        tagged = time.perf_counter() - started
        assert len(set(ids)) == len(texts), "uploads were merged or lost"
        labelled = sum(map(client.labelled, ids))
    print(f"Tagged {len(texts):,} uploads in {tagged:.1f} s.", file=sys.stderr)
    return f"{labelled:,} of {len(texts):,}", len(texts) / accepted, len(texts) / tagged


def _post_singly(client, texts):
    def post(first):
        with closing(client.another()) as own:
            return [own.post_text(text) for text in texts[first::_CONNECTIONS]]

    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        return [resource_id for ids in pool.map(post, range(_CONNECTIONS)) for resource_id in ids]
