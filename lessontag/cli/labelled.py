"""Labelled files, as `train` and `evaluate` read them."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lessontag.errors import InvalidError

if TYPE_CHECKING:
    from lessontag.curriculum.shelf import Shelf
    from lessontag.tagging.records import Record

ENCODING = click.option("--encoding", help="A text file's encoding, where it cannot be told from the content.")
_LISTED = 30


def labelled_records(
    paths: Sequence[Path], shelf: Shelf, curriculum: str | None, encoding: str | None, *, distinct_ids: bool = False
) -> list[Record]:
    """With their points as CURRICULUM:ID. Names that match nothing are listed on standard error."""
    from lessontag.reading.whole import WholeReader
    from lessontag.settings import load_settings
    from lessontag.tagging.labelled.points import resolve_points
    from lessontag.tagging.labelled.reading import read_labelled

    with closing(WholeReader(load_settings())) as reader:

        def read_file(path: Path) -> str:
            return reader.read(path, encoding).text

        found = [(path, record) for path in paths for record in read_labelled(path, read_file, encoding)]
    firsts: dict[str, tuple[Path, Record]] = {}
    for path, record in found if distinct_ids else ():
        first_path, first = firsts.setdefault(str(record.id), (path, record))
        if first_path != path and first.text != record.text:
            raise InvalidError(f"{first_path} and {path} give the id '{record.id}' to two texts, so one would be lost.")
    resolved = resolve_points([record for _, record in found], shelf, curriculum)
    if names := list(resolved.unmatched.items()):
        advice = "" if curriculum else " (--curriculum says where to look)"
        click.echo(f"Names that match no point, and are left out{advice}: {len(names):,}", err=True)
        for name, why in names[:_LISTED]:
            click.echo(f"  {name}: {why}", err=True)
        if rest := names[_LISTED:]:
            click.echo(f"  Also: {' | '.join(name for name, _ in rest)}", err=True)
    return resolved.records
