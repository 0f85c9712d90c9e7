"""The commands that put answers into a study. Each imports what it needs when it runs."""

from pathlib import Path

import click

from warehouse.options import study_option


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--arm", metavar="NAME", help="The arm to import into. [default: from the folder]")
@click.option("--retract", metavar="SOURCE", help="Exclude an earlier import: its path or number.")
@study_option()
def import_(paths: tuple[Path, ...], arm: str | None, retract: str | None, folder: Path) -> None:
    """Import result folders or JSON Lines files in the format of the paper's archive."""
    from ingest import importer, store
    from warehouse.study import Study

    if not paths and retract is None:
        raise click.UsageError("Give a path to import, or --retract SOURCE.")
    study = Study.open(folder)
    if retract is not None:
        with store.open_store(study.database) as connection:
            for source in store.retract(connection, retract):
                click.echo(f"Retracted {source}")
    if paths:
        for line in importer.import_paths(study, paths, arm):
            click.echo(line)
