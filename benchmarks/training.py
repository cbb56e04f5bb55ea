"""How the time and memory of `train`, `retag` and `curriculum import` grow with their input."""

import csv
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing, suppress

import psutil

from benchmarks import watching
from benchmarks.client import Client
from benchmarks.corpora import json_lines
from benchmarks.report import table
from lessontag.tagging.records import read_records
from tests.running import COMMAND, Service, lessontag

_EXAMPLES, _RESOURCES, _POINTS = (1000, 10_000, 100_000), (1000, 10_000), (100, 5000)
_NAME = "school"
_PHRASE = re.compile(r"[一-鿿]{4,}")
_LONGEST_NAME = 8


def run(bench):
    questions = [
        record
        for record in read_records(bench._corpora / "open" / "zh-exams.jsonl.gz")
        if record.subject and record.ages and len(_PHRASE.findall(record.text)) >= 3
    ]
    themes = random.Random(0).sample(questions, bench.scaled(_POINTS[-1], least=_POINTS[0]))
    rows = [
        *_rows("`train`", "examples", _train(bench, themes, questions)),
        *_rows("`retag`", "resources", _retag(bench, themes, questions)),
        *_rows("`curriculum import`", "points", _imports(bench, themes)),
    ]
    table(
        "Training at scale",
        f"Whole commands on one core, on the embedded database. The curriculum has {len(themes):,} points, each named "
        "by a phrase of a Chinese question in `open/`. An example is another question of that subject, with its "
        "subject and age, and two phrases from each of its one to three points' questions; no two are the same. "
        "`retag` reads such texts with the model of the fewest examples. Memory is the peak of the process tree.",
        ["Command", "Input", "Seconds", "Against the row above", "MB"],
        rows,
    )


def _rows(command, unit, runs):
    before = None
    for size, seconds, peak in runs:
        print(f"{command}, {size:,} {unit}: {seconds:.1f} s, {peak:,.0f} MB", file=sys.stderr)
        growth = f"{seconds / before[1]:.1f}× for {size / before[0]:.0f}×" if before else ""
        yield [command, f"{size:,} {unit}", seconds, growth, peak]
        before = size, seconds


def _train(bench, themes, questions):
    for size in map(bench.scaled, _EXAMPLES):
        yield size, *_taught(bench, bench.new_school(), themes, _examples(themes, questions, size))


def _taught(bench, env, themes, examples):
    _import(bench, env, themes)
    (file := bench.folder / "examples.jsonl").write_bytes(json_lines(examples))
    return _watched(env, f"from {len(examples):,} examples, is live", "train", file, "--curriculum", _NAME)


def _retag(bench, themes, questions):
    env, stored = bench.new_school(), 0
    taught, sizes = bench.scaled(_EXAMPLES[0]), list(map(bench.scaled, _RESOURCES))
    examples = _examples(themes, questions, taught + sizes[-1])
    _taught(bench, env, themes, examples[:taught])
    key = lessontag(env, "key", "create", "bench", "--role", "admin").stdout.strip()
    for size in sizes:
        with closing(Service(env)) as service, closing(Client(service.address, key)) as client:
            stored += len(client.post_batches([each["text"] for each in examples[taught + stored : taught + size]]))
            client.wait_until_idle()
        yield size, *_watched(env, "Retagged", "retag")


def _imports(bench, themes):
    for size in (_POINTS[0], len(themes)):
        yield size, *_import(bench, bench.new_school(), themes[:size])


def _import(bench, env, themes):
    """A chapter for each subject, and a section for each 20 of its points."""
    file, chapters = bench.folder / "curriculum.csv", defaultdict(list)
    for number, theme in enumerate(themes):
        chapters[theme.subject].append((f"p{number}", max(_PHRASE.findall(theme.text), key=len)[:_LONGEST_NAME]))
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "parent_id", "name", "subject"])
        for subject, points in chapters.items():
            writer.writerow([subject, "", subject, subject])
            for place, (key, name) in enumerate(points):
                section = f"{subject}-{place // 20}"
                if place % 20 == 0:
                    writer.writerow([section, subject, section, subject])
                writer.writerow([key, section, f"{name} {place}", subject])
    return _watched(env, _NAME, "curriculum", "import", file, "--name", _NAME)


def _examples(themes, questions, size):
    """Some points are far commoner than others. A smaller set is the start of a larger one."""
    chance, examples, points_of, questions_of = random.Random(0), {}, defaultdict(list), defaultdict(list)
    for number, theme in enumerate(themes):
        points_of[theme.subject].append(number)
    for question in questions:
        questions_of[question.subject].append(question)
    while len(examples) < size:
        first = int(len(themes) * chance.random() ** 2)
        question = chance.choice(questions_of[themes[first].subject])
        points = sorted({first, *chance.choices(points_of[question.subject], k=chance.randrange(3))})
        phrases = [phrase for point in points for phrase in chance.sample(_PHRASE.findall(themes[point].text), 2)]
        labels = {name: getattr(question, name) for name in ("subject", "age_min", "age_max")}
        examples[f"{'，'.join(phrases)}。{question.text}"] = labels | {"points": [f"p{point}" for point in points]}
    return [{"id": number, "text": text, **labels} for number, (text, labels) in enumerate(examples.items())]


def _watched(env, expected, *arguments):
    """Seconds and peak megabytes. The kernel knows the peak of one process, so their sum is sampled as well."""
    command, together = [sys.executable, "-I", watching.__file__, *COMMAND, *arguments], 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(command, env=env, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                together = max(together, sum(each.memory_info().rss for each in process.children(recursive=True)))
            time.sleep(0.1)
        log.seek(0)
        said = log.read()
    assert process.returncode == 0 and expected in said, said
    seconds, largest = map(float, said.splitlines()[-1].split())
    return seconds, max(largest, together / 2**20)
