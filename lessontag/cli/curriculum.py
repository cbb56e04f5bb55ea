"""`lessontag curriculum`"""

from pathlib import Path

import click

from lessontag.cli.opening import school_shelf, transaction


@click.group("curriculum")
def command() -> None:
    """Import and list curricula, and switch them off or on."""


@command.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--name", required=True, help="Importing under the same name again updates the curriculum.")
@click.option("--encoding", help="The file's encoding, where it cannot be told from the content.")
def import_file(file: Path, name: str, encoding: str | None) -> None:
    """Add or update a curriculum from a CSV file with the columns id, parent_id and name."""
    from lessontag.catalogue.curricula import save_curriculum
    from lessontag.curriculum.importing import read_curriculum

    curriculum = read_curriculum(file.read_bytes(), name, encoding)
    with transaction() as connection:
        done = save_curriculum(connection, curriculum)
    click.echo(f"{name}: {done.added} added, {done.changed} changed, {done.retired} retired.")


@command.command("list")
def list_all() -> None:
    """Show each curriculum, its size and whether it is in use."""
    shelf = school_shelf()
    for name in shelf.names():
        curriculum = shelf.get(name)
        size = sum(curriculum.is_leaf(point) and not point.retired for point in curriculum.points)
        origin = "built in" if curriculum.built_in else "imported"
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
