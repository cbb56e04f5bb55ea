"""`lessontag demo`"""

import json
from contextlib import closing
from pathlib import Path

import click

LESSONS = Path(__file__).with_name("demo-lessons.jsonl")
_SOURCE = "demo"


@click.command("demo")
@click.option("--remove", is_flag=True, help="Take the sample lessons out again.")
def command(remove: bool) -> None:
    """Add model-written sample lessons and tag them. Works whether or not the service is running."""
    from lessontag.catalogue.accounts import built_in_actor
    from lessontag.catalogue.filters import Filters
    from lessontag.catalogue.intake import Upload, submit_many
    from lessontag.catalogue.resources import delete_resource
    from lessontag.catalogue.search import Search, search
    from lessontag.catalogue.store import Catalogue
    from lessontag.pipeline import Pipeline
    from lessontag.settings import load_settings

    with closing(Catalogue(load_settings())) as catalogue:
        with catalogue.database.writing() as connection:
            actor = built_in_actor(connection, _SOURCE)
        if remove:
            found = search(catalogue, actor, Search(limit=200)).items
            for resource in found:
                delete_resource(catalogue, actor, resource.id)
            click.echo(f"Removed {len(found)} sample lessons.")
            return
        lessons = [json.loads(line) for line in LESSONS.read_bytes().splitlines()]
        uploads = [
            Upload(
                each["text"],
                each["id"],
                title=each["title"],
                author=each["author"],
                publication="Lessontag samples",
            )
            for each in lessons
        ]
        submit_many(catalogue, actor, uploads, all_or_nothing=True)
        pipeline = Pipeline(catalogue, wake=lambda _: None)
        waiting = Search(filters=Filters(status="queued"), limit=1)
        with closing(pipeline):
            while search(catalogue, actor, waiting).total and pipeline.step("tagging"):
                pass
    click.echo(f"Added {len(uploads)} sample lessons. `lessontag demo --remove` takes them out.")
