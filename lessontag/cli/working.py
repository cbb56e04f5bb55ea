"""A command that does a worker's job itself, beside any workers that are running, so it needs none."""

import sys
import time
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from lessontag.catalogue.store import Catalogue


def work_through(catalogue: Catalogue, label: str, total: int, left: Callable[[Connection], int]) -> None:
    """Until nothing is `left`, with a progress bar."""
    from lessontag.catalogue import jobs
    from lessontag.pipeline import Pipeline

    with (
        closing(Pipeline(catalogue, wake=lambda _: None)) as pipeline,
        click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr) as bar,
    ):
        while True:
            with catalogue.database.writing() as connection:
                jobs.expire(connection)
                waiting = left(connection)
            bar.length = total = max(total, bar.pos + waiting)
            bar.update(total - waiting - bar.pos)
            if not waiting:
                return
            if not any(map(pipeline.step, jobs.QUEUES)):
                time.sleep(0.2)
