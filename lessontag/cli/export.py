"""`lessontag export`"""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

import click

from lessontag.cli.reporting import as_admin
from lessontag.errors import InvalidError, UnavailableError


@click.command("export")
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.option("--query", "-q", "q", default="", help="Words that must all occur.")
@click.option("--age", help="A number (9), a range (7-11), a stage (primary) or 'children'.")
@click.option("--age-status", metavar="suggested", help="Those that --age leaves out, since their age is a guess.")
@click.option("--subject", help="Its id or name.")
@click.option("--point", metavar="CURRICULUM:ID", help="A chapter includes its points.")
@click.option("--language", help="Such as zh, ru or en.")
@click.option("--author")
@click.option("--publication")
@click.option("--course")
@click.option("--external-id")
@click.option("--status", help="Such as tagged or failed.")
@click.option("--kind", help="Such as document or question.")
@click.option("--parent", metavar="ID", help="The parts of this paper or package.")
@click.option("--year")
@click.option("--grade", help="Such as 'Year 8', 八年级 or '8 класс'.")
@click.option("--grade-in-q", is_flag=True, help="Take a grade out of the words, and filter by it.")
@click.option("--exact", is_flag=True, help="The words are one phrase.")
@click.option("--match-case", is_flag=True, help="Capitals and word forms must be as typed.")
@click.option("--fields", help="Where to look, between commas: title, text, description, author, publication.")
@click.option("--collapse", is_flag=True, help="One row for identical copies.")
@click.option("--copies-of", metavar="ID", help="Those with the same text as this resource.")
@click.option("--ids", help="Only these resources, between commas.")
@click.option("--texts", is_flag=True, help="Add each resource's text.")
def command(file: Path, texts: bool, **filters: str | bool | None) -> None:
    """Write the catalogue, or a search of it, to a .csv, .xlsx or .xml file."""
    from pydantic import ValidationError

    from lessontag.catalogue.export import export
    from lms_adapter.api.schemas import SearchQuery
    from lms_adapter.problems import as_problem

    try:
        wanted = SearchQuery.model_validate(filters).search()
    except ValidationError as error:
        raise InvalidError(as_problem(error).detail) from None
    with as_admin() as opened:
        found = export(*opened, wanted, file.suffix, texts)
        try:
            _replace(file.resolve(), found.chunks)
        except OSError as error:
            raise UnavailableError(f"{click.format_filename(file)} was not written: {error.strerror}.") from None
    click.echo(f"Wrote {found.total:,} resource{'s' * (found.total != 1)} to {click.format_filename(file)}.")


def _replace(path: Path, chunks: Iterable[bytes]) -> None:
    """An older file stays as it is until the new one is whole."""
    draft = path.with_name(f".lessontag-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
