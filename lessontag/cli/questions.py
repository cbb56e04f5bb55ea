"""`lessontag questions`"""

from contextlib import closing
from pathlib import Path

import click

from lessontag.cli.opening import school_tagger
from lessontag.cli.tag import print_json
from lessontag.errors import InvalidError


@click.command("questions")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--curriculum", help="Take knowledge points from this curriculum alone.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Write a .csv or .xlsx file.")
@click.option("--json", "as_json", is_flag=True, help="Print the questions and their points as JSON.")
def command(file: Path, curriculum: str | None, output: Path | None, as_json: bool) -> None:
    """Split an exam paper, and list its questions with their points. Needs no server and stores nothing."""
    from lessontag.reading.sheets import write_sheet
    from lessontag.reading.whole import WholeReader
    from lessontag.settings import load_settings
    from lessontag.tagging.context import Context
    from lessontag.tagging.documents import Submitted, handed_up, tag_documents
    from lessontag.tagging.question_table import QuestionRow, QuestionTable

    if output and output.resolve() == file.resolve():
        raise InvalidError("The table would be written over the paper. Give --output another name.")
    shelf, tagger = school_tagger(curriculum, None)
    with closing(WholeReader(load_settings())) as reader:
        document = reader.read(file)
    if document.notice:
        click.echo(document.notice, err=True)
    context = Context(filename=click.format_filename(file.name), curriculum=curriculum)
    (paper,) = tag_documents(tagger, [Submitted(document, context, split=True)], shelf)
    if paper.notice:
        raise InvalidError(f"{context.filename}: {paper.notice}")
    table = QuestionTable.of([QuestionRow(None, **vars(q.question), points=q.labels.points) for q in paper.questions])
    if output:
        output.write_bytes(write_sheet(table.cells(), output.suffix))
        click.echo(f"Wrote {len(table.questions)} questions by {len(table.points)} points to {output}.", err=True)
    if as_json:
        print_json(vars(table))
    elif not output:
        for row in table.questions:
            names = [point.name + "?" * (point.status == "suggested") for point in handed_up(row.points)]
            click.echo(f"{click.style(f'{row.number:6}', bold=True)} {' '.join(row.text.split())[:70]}")
            click.echo(f"{'':6} {'; '.join(names) or 'No point was found.'}")
