"""The graph's routes on a small catalogue and a large one, whose rows are made up and inserted in bulk."""

import random
import time
from collections import Counter
from contextlib import closing
from itertools import accumulate, batched, islice, product
from statistics import median

from benchmarks.bench import CLUSTER, EMBEDDED
from benchmarks.report import table
from lessontag.catalogue.courses import course_id
from lessontag.catalogue.database import insert_many
from lessontag.catalogue.fulltext import Entry, index_of
from lessontag.language.terms import term
from lessontag.settings import Settings
from tests.school import School

_CHAPTERS, _SECTIONS, _POINTS = 20, 10, 10
_COURSES, _QUESTIONS = 20, 25
_RUNS = 3
_WORDS = ["".join(letters) + "k" for letters in islice(product("bdgklmnprt", "aeiou", repeat=3), 0, None, 6)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_RESOURCE = "id source_id owner_id course_id parent_id part kind shared status created_at updated_at points".split()
_REST = ["age_min", "age_max", "age_sure", "guarded", "needs_ocr"]


def run(bench):
    sizes, times = (100, bench.scaled(100_000, least=200)), {}
    for size in sizes:
        rows = list(_resources(size))
        for database in (EMBEDDED, CLUSTER):
            env = bench.new_school(database)
            settings = {name: env.get(f"LESSONTAG_{name.upper()}") for name in ("home", "database_url", "broker_url")}
            with closing(School(Settings(**settings), None)) as school:
                school.import_curriculum("big", _curriculum())
                school.do(_fill, rows)
                for name, request in _requests(rows).items():
                    times.setdefault(name, []).append(_time(school.admin, *request))
    table(
        "The graph's routes, ms",
        f"A curriculum of {_CHAPTERS * _SECTIONS * _POINTS:,} points. A resource has 20 words and one to three "
        f"points, and one in 200 has 40. The median of {_RUNS} requests after a first, in process, as an admin.",
        ["Route", *(f"{database}, {size:,}" for size in sizes for database in ("SQLite", "Postgres"))],
        [[name, *found] for name, found in times.items()],
    )


def _curriculum():
    lines = ["id,parent_id,name,requires"]
    for chapter in range(_CHAPTERS):
        lines.append(f"c{chapter},,Chapter {chapter},")
        for section in range(chapter * _SECTIONS, (chapter + 1) * _SECTIONS):
            lines.append(f"s{section},c{chapter},Section {section},")
            for point in range(section * _POINTS, (section + 1) * _POINTS):
                lines.append(f"p{point},s{section},{_WORDS[point + 100]},{f'p{point - 1}' if point % 4 else ''}")
    return "\n".join(lines)


def _resources(size):
    """Each one's id, points and words. A resource's points lie near each other."""
    chance, total = random.Random(0), _CHAPTERS * _SECTIONS * _POINTS
    for key in range(1, size + 1):
        first, more = int(total * chance.random() ** 2), 39 if key % 200 == 0 else chance.randrange(3)
        points = {first, *((first + chance.randrange(60)) % total for _ in range(more))}
        yield key, [f"big:p{point}" for point in sorted(points)], chance.choices(_WORDS, cum_weights=_ZIPF, k=20)


def _fill(connection, rows):
    """The first resource is an exam paper, and the next ones are its questions."""
    courses = [course_id(connection, 1, f"course-{number}") for number in range(_COURSES)]
    resources, labels, entries = [], [], {}
    for key, points, words in rows:
        kind = "exam" if key == 1 else "question" if key <= 1 + _QUESTIONS else "document"
        place = (1, str(key)) if kind == "question" else (None, None)
        state = (kind, False, "tagged", 0, 0, "\n".join(points), 10 + key % 7, 11 + key % 7, True, False, False)
        resources.append((key, 1, 1, courses[key % _COURSES], *place, *state))
        labels += [(key, "point", point, "applied" if key % 10 else "confirmed", 0.9, "[]") for point in points]
        terms = Counter(map(term, words))
        entries[key] = Entry(list(terms), bytes(terms.values()))
    insert_many(connection, "resources", _RESOURCE + _REST, resources)
    insert_many(connection, "labels", ("resource_id", "facet", "value", "status", "confidence", "evidence"), labels)
    insert_many(connection, "texts", ("resource_id", "text"), [(key, " ".join(words) + "?") for key, _, words in rows])
    for batch in batched(entries.items(), 10_000, strict=False):
        index_of(connection).store(connection, dict(batch))
    if connection.dialect.name == "postgresql":  # as autovacuum would
        connection.exec_driver_sql("SELECT gin_clean_pending_list('search_index_terms_index')")
        connection.exec_driver_sql("ANALYZE")


def _requests(rows):
    key, _, words = rows[50]
    return {
        "Graph": ("/curricula/big/graph",),
        "Graph of a course": ("/curricula/big/graph?course=course-3",),
        "Graph of a chapter": ("/curricula/big/graph?chapter=c0",),
        "Neo4j files": ("/curricula/big/graph/neo4j",),
        "Relations": ("/curricula/big/relations?point=p1",),
        "Practice, commonest point": ("/curricula/big/practice?point=p0",),
        "Practice, largest chapter": ("/curricula/big/practice?point=c0&age=12",),
        "Similar": (f"/resources/{key}/similar",),
        "Identify": ("/identify", {"text": f"What is the {' '.join(words)}?", "curriculum": "big"}),
        "Coverage of a course": ("/curricula/big/coverage?course=course-3&age=12",),
        "Coverage of an exam": ("/curricula/big/coverage?resource=1",),
    }


def _time(caller, path, body=None):
    times = []
    for _ in range(1 + _RUNS):
        started = time.perf_counter()
        reply = caller.send("POST" if body else "GET", path, "/api/v1", json=body)
        times.append((time.perf_counter() - started) * 1000)
        assert reply.status_code == 200, reply.text
    return median(times[1:])
