"""`lessontag text`"""

from contextlib import closing
from pathlib import Path

import click


@click.command("text")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--encoding", help="A text file's encoding, where it cannot be told from the content.")
def command(file: Path, encoding: str | None) -> None:
    """Print the text that Lessontag reads from a file."""
    from lessontag.reading.whole import WholeReader
    from lessontag.settings import load_settings

    with closing(WholeReader(load_settings())) as reader:
        document = reader.read(file, encoding)
    click.echo(document.text)
    if document.notice:
        click.echo(document.notice, err=True)
