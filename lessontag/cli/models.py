"""`lessontag models`"""

import json
from dataclasses import asdict

import click

from lessontag.cli.opening import opened, transaction

_WAITING = "Learning from corrections waits until you train, or use the newest version again."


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
    from lessontag.catalogue.versions import is_rolled_back, list_versions

    with transaction() as connection:
        found, waits = list_versions(connection), is_rolled_back(connection)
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
        click.echo(
            f"{' ' if any(version.live for version in found) else '*'}   0  the shipped models"
            + f"\n{_WAITING}" * waits
        )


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
def examples() -> None:
    """List the stored examples: id, labels and opening, between tabs."""
    from lessontag.catalogue.examples import list_examples

    with transaction() as connection:
        for each in list_examples(connection):
            labels = (each.subject, each.ages or each.audience, *(each.points or ()))
            click.echo(f"{each.id}\t{', '.join(map(str, filter(None, labels)))}\t{' '.join(each.text[:80].split())}")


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
            f"Examples removed: {remove_examples(connection, ids or None):,}. `lessontag train` trains without them."
        )


def _use(number: int | None) -> None:
    from lessontag.catalogue.versions import is_rolled_back, previous_number

    with opened() as catalogue, catalogue.database.writing() as connection:
        number = previous_number(connection) if number is None else number
        catalogue.choose_models(connection, number)
        waits = is_rolled_back(connection)
    click.echo((f"Model {number} is live." if number else "The shipped models are live.") + f" {_WAITING}" * waits)
