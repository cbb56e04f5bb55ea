"""`lessontag analyse`"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from lessontag.errors import InvalidError, LessontagError

if TYPE_CHECKING:
    from lessontag.tagging.records import Record


@click.command("analyse")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.option("--labelled", is_flag=True, help="Read tables by row and take labels from folders, as `train` does.")
@click.option("--encoding", help="A text file's encoding, where it cannot be told from the content.")
def command(paths: tuple[Path, ...], output: Path | None, labelled: bool, encoding: str | None) -> None:
    """Write the analysis of files, folders or records as XML, which `tag` and `train` accept back."""
    from lessontag.tagging.labelled.analyses import write_analyses
    from lessontag.tagging.labelled.folders import visible_files

    if output and output.exists() and any(map(output.samefile, paths)):
        raise InvalidError(f"{output} is one of the inputs. Name another output.")
    inputs = [found for path in paths for found in (visible_files(path) if path.is_dir() and not labelled else [path])]
    inputs = [path for path in inputs if not (output and path.resolve() == output.resolve())]
    faults: list[str] = []
    try:
        with _opened(output) as file:
            if not write_analyses(_records(inputs, labelled, encoding, faults), file):
                raise InvalidError("There is no text to analyse.")
    finally:
        for fault in faults:
            click.echo(fault, err=True)
    sys.exit(bool(faults))


@contextmanager
def _opened(output: Path | None) -> Iterator[BinaryIO]:
    """A file is replaced only when all of it is written."""
    if output is None:
        yield sys.stdout.buffer
        return
    partial = output.with_name(f".{output.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


def _records(paths: Sequence[Path], labelled: bool, encoding: str | None, faults: list[str]) -> Iterator[Record]:
    from lessontag.reading.whole import WholeReader
    from lessontag.settings import load_settings
    from lessontag.tagging.labelled.reading import read_labelled
    from lessontag.tagging.records import Record, is_records_file, scan_records

    def read_file(path: Path) -> str:
        document = reader.read(path, encoding)
        if document.notice:
            click.echo(f"{click.format_filename(path)}: {document.notice}", err=True)
        return document.text

    with closing(WholeReader(load_settings())) as reader:
        for path in paths:
            name = click.format_filename(path)
            try:
                if labelled:
                    yield from read_labelled(path, read_file, encoding)
                elif not is_records_file(path):
                    yield Record(name, read_file(path), filename=Path(name).name)
                else:
                    for found in scan_records(path, encoding=encoding):
                        if isinstance(found, Record):
                            yield found
                        else:
                            faults.append(f"{name}: {found}")
            except LessontagError as error:
                faults.append(str(error) if labelled else f"{name}: {error}")
