"""`lessontag key`"""

from typing import TYPE_CHECKING

import click

from lessontag.cli.opening import transaction

if TYPE_CHECKING:
    from lessontag.catalogue.access import Role


@click.group("key")
def command() -> None:
    """Create, list and revoke API keys."""


@command.command()
@click.argument("name")
@click.option("--role", type=click.Choice(["admin", "author", "lms"]), required=True)
@click.option("--source", help="The connected system. By default NAME for an lms key, and otherwise `local`.")
@click.option("--course", "courses", multiple=True, help="A course that an author key is a member of.")
def create(name: str, role: Role, source: str | None, courses: tuple[str, ...]) -> None:
    """Print a new key. It is shown only this once."""
    from lessontag.catalogue.accounts import create_key

    with transaction() as connection:
        key = create_key(connection, name, role, source, courses)
    click.echo(key)


@command.command("list")
def list_all() -> None:
    """Show each key's name, role, source and date."""
    from lessontag.catalogue.accounts import list_keys

    with transaction() as connection:
        keys = list_keys(connection)
    for key in keys:
        click.echo(f"{key.name}\t{key.role}\t{key.source}\t{key.created_at.astimezone():%Y-%m-%d}")


@command.command()
@click.argument("name")
@click.option("--source", help="Needed where several sources have the name.")
def revoke(name: str, source: str | None) -> None:
    """End every key of this name. Its source and resources stay."""
    from lessontag.catalogue import accounts

    with transaction() as connection:
        accounts.revoke(connection, "key", name, source)
