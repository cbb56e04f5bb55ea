"""`lessontag evaluate`"""

import json
from dataclasses import asdict
from pathlib import Path
from statistics import stdev
from typing import TYPE_CHECKING

import click

from lessontag.cli.labelled import ENCODING, labelled_records
from lessontag.cli.opening import METHOD, chosen_method, school_shelf, school_tagger
from lessontag.errors import InvalidError

if TYPE_CHECKING:
    from lessontag.tagging.evaluation import Scores
    from lessontag.tagging.learning.folds import GroupBy


@click.command("evaluate")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--curriculum", help="Score knowledge points in this curriculum too.")
@METHOD
@click.option(
    "--folds", type=click.IntRange(2, 100), help="Cross-validate on the records, in place of the live models."
)
@click.option("--group-by", type=click.Choice(["group", "source"]), help="Keep each of these in one fold.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write a report to this file.")
@ENCODING
def command(
    paths: tuple[Path, ...],
    curriculum: str | None,
    method: str | None,
    folds: int | None,
    group_by: GroupBy | None,
    as_json: bool,
    html: Path | None,
    encoding: str | None,
) -> None:
    """Score the live models on labelled files or folders, which are pooled. Stores nothing."""
    from lessontag.tagging.evaluation import score, tag_records
    from lessontag.tagging.report import render_report

    if folds or group_by:
        from lessontag.tagging.learning.folds import assign_folds, cross_validate

        shelf = school_shelf()
        records = labelled_records(paths, shelf, curriculum, encoding)
        parts = list(
            cross_validate(
                records, assign_folds(records, folds or 5, group_by), shelf, curriculum, chosen_method(method)
            )
        )
    else:
        shelf, tagger = school_tagger(curriculum, method)
        parts = [tag_records(tagger, labelled_records(paths, shelf, curriculum, encoding), shelf, curriculum)]
    pairs = [pair for part in parts for pair in part]
    scores, by_fold = score(pairs, curriculum), [score(part, curriculum) for part in parts] if len(parts) > 1 else []
    if not scores.figures():
        raise InvalidError("No record has a subject, an age or an audience to score. Points need --curriculum.")
    if html:
        html.write_text(render_report([path.name for path in paths], scores, pairs), "utf-8")
    if as_json:
        click.echo(json.dumps(asdict(scores) | {"folds": list(map(asdict, by_fold))}, ensure_ascii=False))
        return
    for facet, (count, figures) in scores.figures().items():
        shown = (f"{name} {value:.3f}{_spread(by_fold, facet, name)}" for name, value in figures.items())
        click.echo(f"{facet:9}{count:>6} records  {', '.join(shown)}")


def _spread(by_fold: list[Scores], facet: str, name: str) -> str:
    """The standard deviation over the folds."""
    values = [found[name] for each in by_fold if name in (found := each.figures().get(facet, (0, {}))[1])]
    return f" ±{stdev(values):.3f}" if len(values) > 1 else ""
