"""`lessontag tag`"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lessontag.cli.opening import METHOD, school_tagger
from lessontag.errors import LessontagError

if TYPE_CHECKING:
    from lessontag.reading.document import Document
    from lessontag.tagging.context import Context
    from lessontag.tagging.labels import AgeLabel, Labels, PointLabel, SubjectLabel


@click.command("tag")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each input.")
@click.option("--curriculum", help="Take knowledge points from this curriculum alone.")
@METHOD
def command(paths: tuple[Path, ...], as_json: bool, curriculum: str | None, method: str | None) -> None:
    """Tag files, folders or records (.jsonl, .jsonl.gz). Needs no server and stores nothing."""
    from lessontag.tagging.documents import Submitted, tag_documents
    from lessontag.tagging.labels import Labels

    (shelf, tagger), failed = school_tagger(curriculum, method), False
    # The tagger reads a little ahead of what is printed.
    inputs, ahead = tee(_inputs(paths))
    readable = (found for _, found in ahead if not isinstance(found, LessontagError))
    submitted = (Submitted(document, replace(context, curriculum=curriculum)) for document, context in readable)
    tagged = tag_documents(tagger, submitted, shelf)
    for name, found in inputs:
        if isinstance(found, LessontagError):
            failed = True
            click.echo(f"{name}: {found}", err=True)
            if as_json:
                print_json({"id": name, **vars(Labels()), "error": str(found)})
            continue
        result = next(tagged)
        labels = result.labels
        if result.notice:
            click.echo(f"{name}: {result.notice}", err=True)
        if as_json:
            print_json({"id": name, **vars(labels)})
        else:
            click.echo(_describe(name, labels))
    sys.exit(failed)


def _inputs(paths: Iterable[Path]) -> Iterator[tuple[str | int, tuple[Document, Context] | LessontagError]]:
    """Each input's name with its text, or with the reason that it has none."""
    from lessontag.reading.document import Document
    from lessontag.reading.whole import WholeReader
    from lessontag.settings import load_settings
    from lessontag.tagging.context import Context
    from lessontag.tagging.labelled.folders import visible_files
    from lessontag.tagging.records import is_records_file, scan_records

    with closing(WholeReader(load_settings())) as reader:
        for path in (file for each in paths for file in (visible_files(each) if each.is_dir() else [each])):
            name = click.format_filename(path)
            try:
                if is_records_file(path):
                    for record in scan_records(path, with_labels=False):
                        if isinstance(record, LessontagError):
                            yield name, record
                        else:
                            yield record.id, (Document.of(record.text), record.context)
                else:
                    document = reader.read(path)
                    if document.notice:
                        click.echo(f"{name}: {document.notice}", err=True)
                    yield name, (document, Context(filename=Path(name).name))
            except LessontagError as error:
                yield name, error


def print_json(fields: dict[str, object]) -> None:
    sys.stdout.buffer.write(json.dumps(fields, ensure_ascii=False, default=vars).encode() + b"\n")


def _describe(name: str | int, labels: Labels) -> str:
    from lessontag.reading.document import in_words

    def line(facet: str, value: str, label: SubjectLabel | AgeLabel | PointLabel) -> str:
        why = f"  from: {', '.join(label.evidence)}" if label.evidence else ""
        return f"  {facet:8}{value} ({label.status}, {label.confidence:.0%}){why}"

    lines = [click.style(f"{name} [{labels.language or 'no text'}]", bold=True)]
    if labels.subject and labels.age:
        lines += [
            line("subject", labels.subject.id, labels.subject),
            line("age", str(labels.age.ages), labels.age),
        ]
    elif labels.language:
        lines.append("  No labels: Lessontag tags Chinese, Russian and English.")
    for point in labels.points:
        where = f"  in: {in_words(point.where)}" if point.where else ""
        lines.append(line("point", " > ".join((*point.path, point.name)), point) + where)
    return "\n".join(lines)
