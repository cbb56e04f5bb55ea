"""Exporting a small catalogue and a large one, whose rows are made up and inserted in bulk."""

import time
from contextlib import closing

from benchmarks.bench import CLUSTER, EMBEDDED
from benchmarks.graph import _curriculum, _fill, _resources
from benchmarks.report import table
from lessontag.catalogue.database import insert_many
from lessontag.catalogue.export import FORMATS
from lessontag.settings import Settings
from tests.school import RESOURCES, School

_LABELS = (
    ("subject", "physics", "applied", 0.93, '["speed","force"]'),
    ("age", "13-14", "suggested", 0.5, '["year 9"]'),
)


def run(bench):
    sizes, times = (bench.scaled(1000, least=50), bench.scaled(100_000, least=200)), {}
    for size in sizes:
        rows = list(_resources(size))
        labels = [(key, *label) for key, _, _ in rows for label in _LABELS]
        for database in (EMBEDDED, CLUSTER):
            env = bench.new_school(database)
            settings = {name: env.get(f"LESSONTAG_{name.upper()}") for name in ("home", "database_url", "broker_url")}
            with closing(School(Settings(**settings), None)) as school:
                school.import_curriculum("big", _curriculum())
                school.do(_fill, rows)
                school.do(insert_many, "labels", "resource_id facet value status confidence evidence".split(), labels)
                school.admin.send("GET", "/export.xlsx?parent=1")  # imports are not timed
                for extension in FORMATS:
                    times.setdefault(extension, []).append(_time(school, extension))
    table(
        "Export, CPU seconds",
        "A resource has a subject, an age and one to three points. In process, so Postgres's own time is left out.",
        ["Format", *(f"{database}, {size:,}" for size in sizes for database in ("SQLite", "Postgres"))],
        [[name, *found] for name, found in times.items()],
    )


def _time(school, extension):
    started, headers = time.process_time(), {"Authorization": f"Bearer {school.admin.key}"}
    with school.app.test_client().get(f"{RESOURCES}/export{extension}", headers=headers) as reply:
        assert reply.status_code == 200
        assert sum(map(len, reply.response))
    return time.process_time() - started
