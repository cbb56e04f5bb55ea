"""`lessontag import`"""

import sys
from pathlib import Path

import click

from lessontag.cli.labelled import ENCODING
from lessontag.cli.opening import opened
from lessontag.cli.working import work_through
from lessontag.errors import InvalidError


@click.command("import")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--course", help="Keep the resources to this course's authors. With none, every author sees them.")
@click.option("--source", default="local", show_default=True, help="The system that the course belongs to.")
@click.option("--curriculum", help="Take knowledge points from this curriculum alone.")
@click.option("--no-wait", is_flag=True, help="Store the files, and leave the tagging to the service.")
@ENCODING
def command(
    folder: Path, course: str | None, source: str, curriculum: str | None, no_wait: bool, encoding: str | None
) -> None:
    """Add a folder's files to the catalogue and tag them. Run it again to resume, or to take in what has changed."""
    from lessontag.catalogue import folders
    from lessontag.catalogue.accounts import built_in_actor
    from lessontag.catalogue.intake import Upload
    from lessontag.reading.packages.folders import is_part_of_a_page
    from lessontag.tagging.labelled.folders import visible_files

    with opened() as catalogue:
        home = catalogue.settings.home.resolve()
        found = {str(path): path for path in visible_files(folder) if not path.resolve().is_relative_to(home)}
        paths = [path for name, path in found.items() if not is_part_of_a_page(name, found)]
        if not paths:
            raise InvalidError(f"{click.format_filename(folder)} holds no files.")
        with catalogue.database.writing() as connection:
            actor = built_in_actor(connection, source)
        model = Upload("", course=course, curriculum=curriculum, encoding=encoding)
        with click.progressbar(length=len(paths), label="Storing", show_pos=True, file=sys.stderr) as bar:
            imported = folders.import_files(catalogue, actor, folder, paths, model, bar.update)
        if not no_wait:
            work_through(catalogue, "Tagging", 0, lambda connection: folders.waiting(connection, actor))
        with catalogue.database.reading() as connection:
            troubles = list(folders.troubles(connection, imported, folder))
    failed = [each for each in troubles if each.is_failed]
    for heading, some in (("Not wholly read", [each for each in troubles if not each.is_failed]), ("Failed", failed)):
        if some:
            click.echo("\n".join([f"{heading}:", *(f"  {each.name}: {each.reason}" for each in some)]))
    known = len(paths) - imported.stored - len(imported.refused)
    click.echo(f"Files: {imported.stored:,} stored, {known:,} there already. {len(failed):,} failed.")
    sys.exit(bool(failed))
