"""How long a person waits for the commands, for a search and for a very long text."""

import csv
import time
from contextlib import closing
from itertools import cycle, islice
from statistics import median
from urllib.parse import urlencode

from benchmarks.bench import CLUSTER, EMBEDDED
from benchmarks.client import RESOURCES
from benchmarks.corpora import LANGUAGES, WARM_UP
from benchmarks.report import table
from tests.documents import word
from tests.running import Service, lessontag

_FEW, _MANY = 100, 20_000
_SIZES = (EMBEDDED, CLUSTER)
_OPENING = 300
_LONG_BYTES = 5_000_000
_COMMON, _RARE = "worksheet", "axolotl"
_SEARCHES = {"no query": {}, "rare word": {"q": _RARE}, "common word": {"q": _COMMON}, "age filter": {"age": 14}}


def run(bench):
    amounts = (_FEW, bench.scaled(_MANY, least=2 * _FEW))
    commands = [dict(_commands(bench, size, amounts)) for size in _SIZES]
    table(
        "Commands, ms",
        "Wall time, start-up included. `--help` and `text` are medians of 3; the others run once.",
        ["Command", *_SIZES],
        [[name, *(times[name] for times in commands)] for name in commands[0]],
    )
    searches, long_texts = [], []
    for size in _SIZES:
        with bench.lessontag(size) as client:
            searches += [[size, *row] for row in _searches(bench, client, amounts)]
            long_texts.append([size, *(_long_text(bench, client, language) for language in LANGUAGES)])
    table(
        "Search, ms",
        f"Medians of 9. A resource is the first {_OPENING} characters of a text, under a numbered heading that holds "
        "the common word. A + marks a count that was capped.",
        ["Catalogue", "Resources", "Search", "Matches", "API", "Page `/`"],
        searches,
    )
    table(
        f"A {bench.scaled(_LONG_BYTES) / 1e6:g} MB text from POST to tagged, ms",
        "Texts of one language joined, and repeated where there are too few. At full size each includes loading its "
        "language's models, which the long queue's worker puts off until it needs them.",
        ["Catalogue", *LANGUAGES.values()],
        long_texts,
    )


def _milliseconds(action, *arguments, repeats=1):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action(*arguments)
        times.append((time.perf_counter() - started) * 1000)
    return median(times)


def _commands(bench, size, amounts):
    env = bench.new_school(size)
    yield "`--help`", _milliseconds(lessontag, env, "--help", repeats=3)
    for name, content in (("lesson.txt", WARM_UP["en"].encode()), ("lesson.docx", word(WARM_UP["en"]))):
        (file := bench.folder / name).write_bytes(content)
        yield f"`text {name}`", _milliseconds(lessontag, env, "text", file, repeats=3)
    for start in ("first start", "restart"):
        started = time.perf_counter()
        with closing(Service(env)):
            yield f"`serve` to ready, {start}", (time.perf_counter() - started) * 1000
    for points in amounts:
        arguments = "curriculum", "import", _curriculum(bench, points), "--name", f"school-{points}"
        yield f"`curriculum import`, {points:,} points", _milliseconds(lessontag, env, *arguments)


def _curriculum(bench, points):
    """A tree in which every node has ten children."""
    file = bench.folder / "curriculum.csv"
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "parent_id", "name"])
        for number, text in enumerate(islice(cycle(bench.mixed_texts), points), 1):
            writer.writerow([number, number // 10 or "", f"{number} {' '.join(text[:30].split())}"])
    return file


def _searches(bench, client, amounts):
    texts = [
        f"{_COMMON} {number} {_RARE if number < 3 else ''}\n{text[:_OPENING]}"
        for number, text in enumerate(islice(cycle(bench.mixed_texts), max(amounts)))
    ]
    stored, unsent = client.get(RESOURCES)["total"], iter(texts)
    for amount in amounts:
        stored += len(client.post_batches(list(islice(unsent, amount - stored))))
        client.wait_until_idle()
        for name, query in _SEARCHES.items():
            paths = [f"{route}?{urlencode(query)}" for route in (RESOURCES, "/")]
            found = client.get(paths[0])
            matches = f"{found['total']:,}{'' if found['total_exact'] else '+'}"
            yield amount, name, matches, *(_milliseconds(client.send, "GET", path, repeats=9) for path in paths)


def _long_text(bench, client, language):
    size, joined = bench.scaled(_LONG_BYTES), "\n".join(bench.texts[language]).encode()
    text = (joined * (size // len(joined) + 1))[:size].decode(errors="ignore")
    started = time.perf_counter()
    assert client.labelled(client.post_text(text), pause=0.03), f"the long {LANGUAGES[language]} text got no labels"
    return (time.perf_counter() - started) * 1000
