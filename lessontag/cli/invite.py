"""`lessontag invite` and `lessontag uninvite`"""

from typing import TYPE_CHECKING

import click

from lessontag.cli.opening import transaction

if TYPE_CHECKING:
    from lessontag.catalogue.access import Role


@click.command("invite")
@click.argument("name")
@click.option("--role", type=click.Choice(["author", "admin"]), help="A new person is an author by default.")
@click.option("--source", help="The system that the courses belong to. By default `local`.")
@click.option("--course", "courses", multiple=True, help="A course to make them a member of.")
def command(name: str, role: Role | None, source: str | None, courses: tuple[str, ...]) -> None:
    """Print a one-time sign-in link. Inviting a name again lets the same person back in."""
    from lessontag.catalogue.accounts import invite

    with transaction() as connection:
        token = invite(connection, name, role, source, courses)
    click.echo(sign_in_link(token))


@click.command()
@click.argument("name")
@click.option("--source", help="Needed where several sources have the name.")
def uninvite(name: str, source: str | None) -> None:
    """Remove a person. Their uploads stay, and inviting the name again makes a new person."""
    from lessontag.catalogue.accounts import revoke

    with transaction() as connection:
        revoke(connection, "person", name, source)


def sign_in_link(token: str) -> str:
    from lessontag.settings import load_settings

    return f"{load_settings().address()}/signin/{token}"
