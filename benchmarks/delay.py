"""One upload on an idle, warmed service, until its labels can be read."""

import random
import re
import time
from statistics import median

from benchmarks.bench import CLUSTER, EMBEDDED
from benchmarks.client import Client
from benchmarks.report import ratio, table
from tests.documents import word

_UPLOADS = 30
_WARM_UPS = 3


def run(bench):
    size = _WARM_UPS + bench.scaled(_UPLOADS)
    # The two kinds get different texts, or the second would find its words cached.
    kinds = {
        "text": (Client.post_text, bench.mixed_texts[:size]),
        ".docx": (_post_document, [_document(text) for text in bench.mixed_texts[size : 2 * size]]),
    }
    plain = f"Plain, {CLUSTER}"
    services = {plain: bench.plain()} | {f"Lessontag, {name}": bench.lessontag(name) for name in (CLUSTER, EMBEDDED)}
    delays = {}
    for name, service in services.items():
        with service as client:
            for kind, (post, contents) in kinds.items():
                delays[name, kind] = [_delay(client, post, content) for content in contents][_WARM_UPS:]
    table(
        "From one upload to its labels, ms",
        f"{size - _WARM_UPS} uploads in the three languages, one at a time. The client asks again after 2 ms. "
        "The plain service reads a .docx with python-docx in its worker. A ratio under 1 favours Lessontag.",
        ["Service", "Upload", "Median", "Worst", "Median / plain"],
        [
            [name, kind, median(times), max(times), ratio(median(times), median(delays[plain, kind]))]
            for (name, kind), times in delays.items()
        ],
    )


def _document(text):
    # XML cannot hold control characters.
    return word(re.sub(r"[\x00-\x09\x0b-\x1f]", " ", text))


def _post_document(client, content):
    return client.post_file("lesson.docx", content)


def _delay(client, post, content):
    # Uneven, so that uploads do not fall into step with a broker that polls.
    time.sleep(random.uniform(0.05, 0.1))
    started = time.perf_counter()
    client.labelled(post(client, content))
    return (time.perf_counter() - started) * 1000
