"""`lessontag build-models`"""

from pathlib import Path

import click


@click.command("build-models", hidden=True)
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--language", "languages", multiple=True, type=click.Choice(["zh", "ru", "en"]))
def command(corpora: Path, languages: tuple[str, ...]) -> None:
    """Rebuild the models that ship in the package, from the open corpora and the written knowledge."""
    from lessontag.language.identification import SUPPORTED
    from lessontag.tagging.building import build_models
    from lessontag.tagging.modelfile import SHIPPED, save_models

    for language in languages or SUPPORTED:
        models, path = build_models(corpora, language), SHIPPED / f"{language}.npz"
        save_models(models, path)
        click.echo(f"{path.name}: {len(models.vocabulary.names):,} features, {path.stat().st_size / 1e6:.1f} MB")
