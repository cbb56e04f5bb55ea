"""Each page on a small catalogue and a large one, whose resources the real pipeline has tagged."""

import time
from contextlib import closing
from itertools import batched, cycle, islice
from statistics import median

from benchmarks.bench import CLUSTER, EMBEDDED
from benchmarks.report import table
from lessontag.catalogue.accounts import built_in_actor
from lessontag.catalogue.intake import Upload, submit_many
from lessontag.settings import Settings
from lessontag.tagging.tagger import Tagger
from tests.school import School

_COURSES, _LENGTH, _RUNS = 200, 300, 5
_QUESTION = "小明骑车通过的路程是600米，用时2分钟，求他的平均速度。"
_PAGES = {
    "Catalogue": "/",
    "Catalogue, a common word": "/?q=the",
    "Catalogue, a word and a grade": "/?q=速度 八年级",
    "Catalogue, subject and age": "/?subject=physics&age=14",
    "Upload": "/upload",
    "Resource": "/resources/1",
    "Review": "/review",
    "Identify": "/identify",
    "Graph": "/graph",
    "Graph, a point": "/graph?curriculum=china-physics&point=1.1.1",
    "Coverage": "/coverage?curriculum=china-physics&course=course-0",
    "Curricula": "/curricula",
    "Admin": "/admin",
}


def run(bench):
    sizes, times = (100, bench.scaled(100_000, least=200)), {}
    for database in (EMBEDDED, CLUSTER):
        env = bench.new_school(database)
        settings = {name: env.get(f"LESSONTAG_{name.upper()}") for name in ("home", "database_url", "broker_url")}
        with closing(School(Settings(**settings), Tagger())) as school:
            uploads = _uploads(bench.mixed_texts)
            author = school.caller("author", courses=["course-0", "course-1"])
            for stored, size in zip((0, *sizes), sizes, strict=False):
                _fill(school, islice(uploads, size - stored))
                for name, path in _PAGES.items():
                    callers = [school.admin] if name == "Admin" else [school.admin, author]
                    times.setdefault(name, []).append(max(_time(caller, name, path) for caller in callers))
    table(
        "Pages, ms",
        f"A resource is {_LENGTH} characters of a text. Half are in no course, and the rest in one of {_COURSES}. The "
        f"median of {_RUNS} requests after a first, in process, for an admin or an author of two courses, whichever "
        "is slower. Identify is given one question.",
        ["Page", *(f"{database}, {size:,}" for database in ("SQLite", "Postgres") for size in sizes)],
        [[name, *found] for name, found in times.items()],
    )


def _uploads(texts):
    for number, text in enumerate(cycle(texts)):
        start = number // len(texts) * 50 % max(len(text) - _LENGTH, 1)
        course = None if number % 2 else f"course-{number // 2 % _COURSES}"
        yield Upload(f"{text[start : start + _LENGTH]} {number}", course=course)


def _fill(school, uploads):
    actor = school.do(built_in_actor, "local")
    for some in batched(uploads, 2000, strict=False):
        submit_many(school.catalogue, actor, some, all_or_nothing=True)
    school.work()
    if not school.catalogue.database.is_sqlite:  # as autovacuum would
        school.do(lambda c: c.exec_driver_sql("SELECT gin_clean_pending_list('search_index_terms_index')"))
        school.do(lambda c: c.exec_driver_sql("ANALYZE"))


def _time(caller, name, path):
    method, form = ("POST", {"text": _QUESTION}) if name == "Identify" else ("GET", None)
    times = []
    for _ in range(1 + _RUNS):
        started = time.perf_counter()
        reply = caller.send(method, path, "", data=form, follow_redirects=True)
        times.append((time.perf_counter() - started) * 1000)
        assert reply.status_code == 200, f"{path}: {reply.text[:300]}"
    return median(times[1:])
