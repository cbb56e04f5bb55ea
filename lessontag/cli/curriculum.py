"""`lessontag curriculum`"""

from collections import Counter
from pathlib import Path

import click

from lessontag.cli.opening import school_shelf, transaction


@click.group("curriculum")
def command() -> None:
    """Import, export and list curricula, and switch them off or on."""


@command.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--name", required=True, help="Importing under the same name again updates the curriculum.")
@click.option("--encoding", help="The file's encoding, where it cannot be told from the content.")
@click.option("--dry-run", is_flag=True, help="List what would change, and change nothing.")
def import_file(file: Path, name: str, encoding: str | None, dry_run: bool) -> None:
    """Add or update a curriculum from a table (CSV, xlsx, xls, ods) or an indented outline (txt, md)."""
    from lessontag.catalogue.curricula import preview_curriculum, save_curriculum
    from lessontag.curriculum.changes import KINDS
    from lessontag.curriculum.importing import read_curriculum
    from lessontag.reading.faults import FaultyRowsError

    try:
        curriculum = read_curriculum(file.read_bytes(), name, encoding, file.name)
    except FaultyRowsError as error:
        for fault in error.faults if dry_run else ():
            click.echo(fault)
        raise
    if dry_run:
        changes = preview_curriculum(school_shelf(), curriculum).changes
    else:
        with transaction() as connection:
            changes = save_curriculum(connection, curriculum)
    for change in changes:
        # These two are what can take labels from a point or give them to another.
        if dry_run or change.kind in ("renamed", "retired"):
            was = f"  (was {' > '.join(change.earlier_path)})" if change.earlier_path else ""
            click.echo(f"{change.kind:8}{change.id}  {' > '.join(change.path)}{was}")
    counts = Counter(change.kind for change in changes)
    summary = ", ".join(f"{counts[kind]} {kind}" for kind in KINDS if counts[kind]) or "no changes"
    click.echo(f"{name}: {summary}.{' Nothing was imported.' * dry_run}")


@command.command()
@click.argument("name")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def export(name: str, file: Path) -> None:
    """Write a curriculum, built in or imported, as .csv, .xlsx or an outline (.txt, .md)."""
    from lessontag.curriculum.exporting import export_curriculum

    file.write_bytes(export_curriculum(school_shelf().get(name), file.name))


@command.command("list")
def list_all() -> None:
    """Show each curriculum, its size and whether it is in use."""
    shelf = school_shelf()
    for name in shelf.names():
        curriculum = shelf.get(name)
        size = sum(curriculum.is_leaf(point) and not point.retired for point in curriculum.points)
        origin = "built in, edited" if name in shelf.copies else "built in" if curriculum.built_in else "imported"
        click.echo(f"{name}\t{size} points\t{origin}\t{'off' if name in shelf.switched_off else 'on'}")


@command.command()
@click.argument("name")
@click.argument("state", type=click.Choice(["on", "off"]))
def switch(name: str, state: str) -> None:
    """Stop or start giving points from a curriculum. NAME may be a pattern, such as 'england-*'."""
    from fnmatch import fnmatchcase

    from lessontag.catalogue.curricula import switch_curriculum

    names = [found for found in school_shelf().names() if fnmatchcase(found, name)] or [name]
    with transaction() as connection:
        for found in names:
            switch_curriculum(connection, found, state == "on")
    click.echo(f"Switched {state}: {', '.join(names)}.")
