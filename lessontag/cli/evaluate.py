"""`lessontag evaluate`"""

import json
from dataclasses import asdict, replace
from pathlib import Path

import click

from lessontag.cli.opening import school_shelf
from lessontag.errors import InvalidError


@click.command("evaluate")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--curriculum", help="Score knowledge points in this curriculum too.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write a report to this file.")
def command(files: tuple[Path, ...], curriculum: str | None, as_json: bool, html: Path | None) -> None:
    """Score the current models on labelled records. Several files are pooled."""
    from lessontag.tagging.evaluation import score
    from lessontag.tagging.records import read_records
    from lessontag.tagging.report import render_report
    from lessontag.tagging.tagger import Tagger

    shelf, tagger = school_shelf(), Tagger()
    chosen = shelf.get(curriculum) if curriculum else None
    records = [record for file in files for record in read_records(file)]
    tagged = tagger.tag(((record.text, replace(record.context, curriculum=curriculum)) for record in records), shelf)
    pairs = [(record, labels) for record, (_, labels) in zip(records, tagged, strict=True)]
    scores = score(pairs, chosen)
    if not scores.figures():
        raise InvalidError("No record has a subject, an age or an audience to score. Points need --curriculum.")
    if html:
        html.write_text(render_report([file.name for file in files], scores, pairs), "utf-8")
    if as_json:
        click.echo(json.dumps(asdict(scores), ensure_ascii=False))
        return
    for facet, (count, figures) in scores.figures().items():
        click.echo(
            f"{facet:9}{count:>6} records  {', '.join(f'{name} {value:.3f}' for name, value in figures.items())}"
        )
