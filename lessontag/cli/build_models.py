"""`lessontag build-models`"""

from pathlib import Path

import click


@click.command("build-models", hidden=True)
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
def command(corpora: Path) -> None:
    """Rebuild the models that ship in the package, from the open corpora and the written knowledge."""
    from lessontag.tagging.archive import save_archive
    from lessontag.tagging.building import build_models
    from lessontag.tagging.modelfile import SHIPPED, save_models
    from lessontag.tagging.points.ranker import RANKER_FILE

    by_language, ranker = build_models(corpora)
    save_archive(SHIPPED / RANKER_FILE, {}, vars(ranker))
    for language, models in by_language.items():
        save_models(models, path := SHIPPED / f"{language}.npz")
        click.echo(f"{path.name}: {len(models.vocabulary.names):,} features, {path.stat().st_size / 1e6:.1f} MB")
