"""`lessontag models`"""

import json
from dataclasses import asdict

import click

from lessontag.cli.opening import transaction


@click.group("models", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List the model versions, go back to one, or forget examples."""
    if context.invoked_subcommand is None:
        context.invoke(list_all)


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each version.")
def list_all(as_json: bool = False) -> None:
    """Show each version, newest first. A star marks the live one."""
    from lessontag.catalogue.versions import list_versions

    with transaction() as connection:
        found = list_versions(connection)
    for version in found:
        if as_json:
            click.echo(json.dumps(asdict(version), ensure_ascii=False, default=str))
            continue
        facts = [f"{version.created_at.astimezone():%Y-%m-%d %H:%M}", f"{version.status:7}", f"from {version.cause}"]
        facts += [f"{version.examples:,} examples"] if version.examples else []
        facts += [f"{check.name} {check.score:.1%}" for check in version.checks]
        facts += filter(None, (version.method, version.reason))
        click.echo(f"{'*' if version.live else ' '}{version.id:>4}  {'  '.join(facts)}")
    if not as_json:
        click.echo(f"{' ' if any(version.live for version in found) else '*'}   0  the shipped models")


@command.command()
@click.argument("number", type=click.IntRange(0))
def use(number: int) -> None:
    """Make a version live. 0 is the shipped models. Running workers follow at once."""
    _use(number)


@command.command()
def rollback() -> None:
    """Go back to the version before the live one."""
    _use(None)


@command.command()
@click.argument("ids", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every example that `train` was given.")
def forget(ids: tuple[str, ...], everything: bool) -> None:
    """Remove examples by id. The next training goes without them; corrections on resources stay."""
    from lessontag.catalogue.examples import remove_examples

    if bool(ids) == everything:
        raise click.UsageError("Give the examples' ids, or --all.")
    with transaction() as connection:
        click.echo(
            f"Removed {remove_examples(connection, ids or None):,} examples. `lessontag train` trains without them."
        )


def _use(number: int | None) -> None:
    from lessontag.catalogue.versions import make_live, previous_number

    with transaction() as connection:
        number = previous_number(connection) if number is None else number
        make_live(connection, number)
    click.echo(f"Model {number} is live." if number else "The shipped models are live.")
