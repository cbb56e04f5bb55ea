"""`lessontag retag`"""

import time
from contextlib import closing

import click

from lessontag.cli.opening import opened


@click.command("retag")
@click.option("--again", is_flag=True, help="Start from the beginning, though an earlier retagging is unfinished.")
def command(again: bool) -> None:
    """Tag the whole catalogue again with the live models. What people decided stays. Run it again to resume."""
    from lessontag.catalogue import jobs
    from lessontag.catalogue.retagging import retagging, start_retagging
    from lessontag.pipeline import Pipeline

    with opened() as catalogue, closing(Pipeline(catalogue, wake=lambda _: None)) as pipeline:
        with catalogue.database.writing() as connection:
            state = retagging(connection)
            if again or not state.is_running:
                state = start_retagging(connection)
        # This process works beside any workers that are running, so it needs none.
        with click.progressbar(length=state.total, label="Retagging", show_pos=True) as bar:
            while state.is_running:
                bar.update(state.done - bar.pos)
                if not any(map(pipeline.step, jobs.QUEUES)):
                    time.sleep(0.2)
                with catalogue.database.writing() as connection:
                    jobs.expire(connection)
                    state = retagging(connection)
            bar.update(state.total - bar.pos)
    click.echo(f"Retagged {state.total:,} resources.")
