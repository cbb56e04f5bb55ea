"""`lessontag train`"""

import sys
from pathlib import Path

import click

from lessontag.cli.labelled import ENCODING, labelled_records
from lessontag.cli.opening import METHOD, chosen_method, opened
from lessontag.errors import InvalidError


@click.command("train")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--curriculum", help="The curriculum that the records' points are in.")
@METHOD
@click.option("--catalogue", "as_resources", is_flag=True, help="Also add the records as confirmed resources.")
@click.option("--course", help="Keep those resources to this course's authors.")
@click.option("--source", default="local", show_default=True, help="The system that the course belongs to.")
@ENCODING
def command(
    paths: tuple[Path, ...],
    curriculum: str | None,
    method: str | None,
    as_resources: bool,
    course: str | None,
    source: str,
    encoding: str | None,
) -> None:
    """Add labelled files or folders to the school's examples, train on them all, and make the result live."""
    from lessontag.catalogue import versions
    from lessontag.catalogue.accounts import built_in_actor
    from lessontag.catalogue.confirmed import take_examples
    from lessontag.teaching import Training

    if course and not as_resources:
        raise InvalidError("--course is for the resources that --catalogue adds.")
    with opened() as catalogue:
        with catalogue.database.writing() as connection:
            shelf = catalogue.shelf(connection)
            actor = built_in_actor(connection, source) if as_resources else None
        if curriculum:
            shelf.get(curriculum)
        if paths:
            records = labelled_records(paths, shelf, curriculum, encoding, distinct_ids=True)
            taken = take_examples(catalogue, records, actor, course)
            left = f" Left out, with no text or label, or repeated: {len(records) - taken.examples:,}."
            counts = f"Examples: {taken.examples - taken.replaced:,} new, {taken.replaced:,} replaced."
            click.echo(counts + left * (taken.examples < len(records)))
            if added := ", ".join(f"{name} ({count:,})" for name, count in taken.new_subjects.items()):
                click.echo(f"New subjects: {added}. If one is misspelt, put the file right and train again.", err=True)
            del records
        with catalogue.database.writing() as connection:
            number = versions.request_training(connection, "request", chosen_method(method), curriculum)
            claimed = versions.claim_training(connection, catalogue.settings.lease_seconds, number)
        if claimed is None:
            click.echo(
                f"A worker is already training on these as model {number}. `lessontag models` shows how it goes."
            )
            return
        Training(catalogue, *claimed).run(say=_show_step)
        _show_step("")
        with catalogue.database.reading() as connection:
            version = versions.get_version(connection, number)
    if not version.live:
        raise InvalidError(f"Training failed: {version.reason}")
    examples = f"{version.examples:,} example{'s' * (version.examples != 1)}"
    click.echo(f"Model {number}, from {examples}, is live. `lessontag retag` applies it to the catalogue.")


def _show_step(step: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{step}", nl=False, err=True)
