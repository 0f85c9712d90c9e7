"""The commands that put answers into a study. Each imports what it needs when it runs."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from warehouse.options import MAIN_ARM, study_option, trust_option

if TYPE_CHECKING:
    from warehouse.study.folder import StudyFolder


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--arm", metavar="NAME", help="The arm to import into. [default: from the folder]")
@click.option("--round", "round_name", metavar="NAME", help="The round to import into.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="OURS=THEIRS",
    help="Map a table's heading, as in model_id=respondent or quantity_id=place+horizon.",
)
@click.option(
    "--set",
    "constants",
    multiple=True,
    metavar="COLUMN=VALUE",
    help="Fill a column that the file lacks, as in model_id=market, group=experts or scale=count.",
)
@click.option("--where", metavar="SQL", help="Import only the rows that meet this condition.")
@click.option(
    "--sheet", metavar="NAME", help="The sheet to read, if a workbook has several tables."
)
@click.option("--retract", metavar="SOURCE", help="Exclude an earlier import: its path or number.")
@click.option("--restore", metavar="SOURCE", help="Undo a retraction: its path or number.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before retracting paid answers.")
@click.option(
    "--register", is_flag=True, help="Add new models, quantities and personas to the study."
)
@click.option(
    "--microdata",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Load tax units, with the columns agi, weight and size.",
)
@trust_option
@study_option()
def import_(
    paths: tuple[Path, ...],
    arm: str | None,
    round_name: str | None,
    columns: tuple[str, ...],
    constants: tuple[str, ...],
    where: str | None,
    sheet: str | None,
    retract: str | None,
    restore: str | None,
    yes: bool,
    register: bool,
    microdata: Path | None,
    trust: bool,
    folder: Path,
) -> None:
    """Import tables of answers or true values, results, a hub, a package, or a colleague's copy."""
    from ingest import importer
    from ingest.import_options import Options
    from ingest.import_summary import overview
    from ingest.readers.microdata import import_microdata
    from ingest.readers.package import is_package
    from ingest.storage.opening import open_store
    from warehouse.files import check_free
    from warehouse.study.folder import StudyFolder
    from warehouse.study.registries import REGISTRIES
    from warehouse.terminal import plain

    if not paths and retract is None and restore is None and microdata is None:
        raise click.UsageError("Give a path to import, or --microdata, --retract or --restore.")
    options = Options(arm, register, columns, round_name, where, constants, sheet)
    has_paths = bool(paths)
    if not has_paths:
        options.refuse("--microdata, --retract or --restore")
    if trust and not any(map(is_package, paths)):
        raise click.UsageError("--trust applies only to a package. Leave it out.")
    if paths and is_package(paths[0]) and not StudyFolder(folder).exists:
        if not paths[1:]:
            options.refuse(f"the package {paths[0]}")
        importer.start_from_package(folder, paths[0], trust, click.echo)
        paths = paths[1:]
    if not register and not StudyFolder(folder).exists:
        StudyFolder.open(folder)  # to say so, before the lock leaves a folder behind
    with importer.locked(folder) as study:
        if register or round_name:  # which write to registries once the answers are loaded
            check_free(map(study.path_of, REGISTRIES))
        if retract is not None:
            _decide(study, "retract", retract, yes)
        if restore is not None:
            _decide(study, "restore", restore, yes)
        if microdata:
            click.echo(import_microdata(study, microdata))
        if paths:
            importer.import_paths(study, paths, click.echo, options)
        if has_paths:
            with open_store(study.database) as connection:
                click.echo(plain("\n".join(overview(connection, StudyFolder(folder)))))


def _decide(study: "StudyFolder", action: str, source: str, yes: bool) -> None:
    from ingest.storage import retractions
    from ingest.storage.opening import open_study

    with open_study(study) as connection:
        imports = retractions.find(connection, source, is_active=action == "retract")
        if action == "retract" and (n_paid := retractions.count_paid(connection, imports)):
            click.echo(
                f"This withdraws {n_paid:,} paid answers, which `beliefs elicit` would buy again. "
                "--restore brings them back."
            )
            if not yes and sys.stdin.isatty():
                click.confirm("Retract them?", abort=True)
        retractions.decide(connection, study, imports, action)
    for name in dict.fromkeys(each.source for each in imports):
        click.echo(f"Retracted {name}" if action == "retract" else f"Restored {name}")


@click.command()
@click.argument("name", required=False, type=click.Path(file_okay=False, path_type=Path))
@study_option()
def init(name: Path | None, folder: Path) -> None:
    """Start a study in the folder NAME, from a small working example."""
    from warehouse.study.folder import StudyFolder

    study = StudyFolder.copy_example(folder / (name or ""))
    click.echo(
        f"Wrote study.toml, models.csv and quantities.csv in {study.folder}. Edit them, and then,"
        "\nin that folder: beliefs elicit --dry-run"
    )


@click.command()
@click.option("--model", "models", multiple=True, metavar="ID", help="Ask only these models.")
@click.option(
    "--quantity",
    "quantities",
    multiple=True,
    metavar="ID",
    help="Ask only about these quantities, sets or families.",
)
@click.option(
    "--arm", "arms", multiple=True, metavar="NAME", help=f"Fill these arms. [default: {MAIN_ARM}]"
)
@click.option("--all-arms", is_flag=True, help="Fill every arm, those of factors.csv included.")
@click.option("--round", "round_name", metavar="NAME", help="Ask again, in a round of this name.")
@click.option(
    "--runs",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Answers per cell, or how many personas. [default: the study's, or 15; all personas]",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1, 1000),
    default=8,
    show_default=True,
    metavar="N",
    help="Requests in flight per provider.",
)
@click.option("--budget", type=click.FloatRange(0), metavar="USD", help="A hard cap for this run.")
@click.option(
    "--patience",
    type=click.FloatRange(0),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="How long a provider may keep failing before it is given up.",
)
@click.option("--redraw", is_flag=True, help="Also ask for imported slots with no usable answer.")
@click.option("--dry-run", is_flag=True, help="Show the prompts and the estimate; send nothing.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before spending.")
@study_option()
def elicit(
    models: tuple[str, ...],
    quantities: tuple[str, ...],
    arms: tuple[str, ...],
    all_arms: bool,
    round_name: str | None,
    runs: int | None,
    concurrency: int,
    budget: float | None,
    patience: float,
    redraw: bool,
    dry_run: bool,
    yes: bool,
    folder: Path,
) -> None:
    """Ask models for the slots that lack a usable answer."""
    from ingest.elicit.command import elicit
    from ingest.elicit.selection import Selection
    from ingest.elicit.sending import Limits
    from warehouse.study.folder import StudyFolder

    selection = Selection(arms, all_arms, round_name, models, quantities, runs, redraw)
    elicit(StudyFolder.open(folder), selection, Limits(concurrency, budget, patience), dry_run, yes)
    if not dry_run:
        click.echo("Next: beliefs build")


@click.command()
@study_option()
def status(folder: Path) -> None:
    """Show which slots are filled, what was spent, and what to run next."""
    from ingest.elicit.status import describe
    from warehouse.study.folder import StudyFolder

    click.echo("\n".join(describe(StudyFolder.open(folder))))
