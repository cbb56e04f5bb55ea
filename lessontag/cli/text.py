"""`lessontag text`"""

from contextlib import closing
from pathlib import Path

import click


@click.command("text")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--encoding", help="A text file's encoding, where it cannot be told from the content.")
def command(file: Path, encoding: str | None) -> None:
    """Print the text that Lessontag reads from a file."""
    from lessontag.reading.capped import CappedReader
    from lessontag.settings import load_settings

    settings = load_settings()
    with closing(CappedReader(settings.read_memory_mb)) as reader:
        document = reader.read(file, file.name, encoding, settings.read_seconds)
    click.echo(document.text)
    if document.notice:
        click.echo(document.notice, err=True)
