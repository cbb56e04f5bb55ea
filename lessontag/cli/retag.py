"""`lessontag retag`"""

import click

from lessontag.cli.opening import opened
from lessontag.cli.working import work_through


@click.command("retag")
@click.option("--again", is_flag=True, help="Start from the beginning, though an earlier retagging is unfinished.")
def command(again: bool) -> None:
    """Tag the whole catalogue again with the live models. What people decided stays. Run it again to resume."""
    from lessontag.catalogue.retagging import retagging, start_retagging

    with opened() as catalogue:
        with catalogue.database.writing() as connection:
            state = retagging(connection)
            if again or not state.is_running:
                state = start_retagging(connection)
        work_through(catalogue, "Retagging", state.total, lambda connection: state.total - retagging(connection).done)
    click.echo(f"Retagged {state.total:,} resources.")
