"""The `lessontag` command. One module a command; each imports what it needs only when it runs."""

import click

from lessontag.cli import (
    analyse,
    build_models,
    course,
    coverage,
    curriculum,
    demo,
    evaluate,
    export,
    graph,
    importing,
    invite,
    key,
    models,
    questions,
    retag,
    run,
    serve,
    tag,
    text,
    train,
)
from lessontag.errors import LessontagError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except LessontagError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'A file'}: {error.strerror or error}.") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lessontag")
def main() -> None:
    """Tag teaching resources with a subject, an audience age and knowledge points."""


for _module in (
    serve,
    tag,
    importing,
    export,
    questions,
    text,
    analyse,
    curriculum,
    course,
    coverage,
    graph,
    key,
    invite,
    demo,
    evaluate,
    models,
    build_models,
    retag,
    train,
    run,
):
    main.add_command(_module.command)
main.add_command(invite.uninvite)
main.add_command(run.alive)
