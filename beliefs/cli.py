"""The `beliefs` command. Each subcommand imports what it needs when it runs."""

import errno
import gc
import io
import sys
from pathlib import Path
from typing import Any

import click

from beliefs.cli_results import diff, priors, report, show, sql
from beliefs.planning import plan
from ingest.cli import elicit, import_, init, status
from warehouse import files
from warehouse.options import reading_option, study_option, trust_option

_JOBS = {
    "Start": ("ask", "init", "demo"),
    "Run a study": ("elicit", "import", "status", "plan", "build"),
    "Read it": ("report", "show", "sql", "priors"),
    "Share it": ("pack", "verify", "diff"),
    "The paper (Ghenis, 2026)": ("reproduce",),
}


class _Group(click.Group):
    """Lists its commands by job, and reports faults such as a full disk without a traceback."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in _JOBS.items():
            commands = [(name, self.commands[name]) for name in names if name in self.commands]
            with formatter.section(job):
                formatter.write_dl(
                    [(name, each.get_short_help_str(200)) for name, each in commands]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            raise files.explain(error) from error
        except Exception as error:
            duckdb = sys.modules.get("duckdb")
            if duckdb and isinstance(error, duckdb.OperationalError | duckdb.FatalException):
                from warehouse.database import explain

                raise explain(error) from error
            raise


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="beliefs")
def main() -> None:
    """Ask language models what they believe about uncertain numbers."""
    gc.set_threshold(200_000, 50, 100)  # LiteLLM and Altair load many objects, and free few
    for stream in (sys.stdout, sys.stderr):  # Windows would redirect in its legacy code page
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


for command in (diff, elicit, import_, init, plan, priors, report, show, sql, status):
    main.add_command(command)


@main.command()
@click.argument("question")
@click.option(
    "--model",
    "models",
    multiple=True,
    required=True,
    metavar="PROVIDER/MODEL",
    help="A model to ask, such as openai/gpt-5.4-mini. Repeat it for more.",
)
@click.option("--unit", metavar="TEXT", help="The unit to answer in, such as millions of people.")
@click.option(
    "--scale",
    type=click.Choice(["linear", "log", "count"], case_sensitive=False),
    help="Pool on the log scale where answers may differ tenfold, or on the count scale if they "
    "may also be 0. [default: linear]",
)
@click.option(
    "--runs", type=click.IntRange(1, 100_000), metavar="N", help="Answers per model. [default: 15]"
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask before spending.")
@click.option(
    "--study",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The study's folder. [default: one named after the question]",
)
def ask(
    question: str,
    models: tuple[str, ...],
    unit: str | None,
    scale: str | None,
    runs: int | None,
    yes: bool,
    folder: Path | None,
) -> None:
    """Ask models for one uncertain number, and plot what they believe.

    This makes a study in a new folder, shows the cost, and asks before it spends.
    """
    from beliefs.asking import ask
    from beliefs.show import show

    asked = ask(question, models, unit, scale, runs, folder, yes)
    plot = show(asked.study, asked.quantity_id, None, asked.panel, over_rounds=False)
    click.echo(f"\n{plot}\n\n{asked.ways_on}")


@main.command()
@click.argument("dbt_arguments", nargs=-1, metavar="[-- DBT_ARGUMENTS]")
@click.option("--quick", is_flag=True, help="Build only the core, enough for show and sql.")
@click.option("--force", is_flag=True, help="Build even if nothing has changed.")
@reading_option
@study_option()
def build(
    dbt_arguments: tuple[str, ...], quick: bool, force: bool, reading: str | None, folder: Path
) -> None:
    """Compute and test the results, and export their tables."""
    from ingest.storage.opening import open_study
    from warehouse.building.dbt_run import build
    from warehouse.building.paper_tier import PUBLISHED, check_has_readings
    from warehouse.building.stamps import is_current
    from warehouse.study.folder import StudyFolder

    study = StudyFolder.open(folder)
    if reading == PUBLISHED:
        check_has_readings(study)
    # A study's own dbt files may read anything, so nothing says that their inputs are unchanged.
    if not (force or dbt_arguments or study.own_dbt_folders):
        with open_study(study) as connection:
            if is_current(study, connection, reading, quick):
                click.echo("Nothing has changed since the last build. --force builds it again.")
                return
    build(study, reading, dbt_arguments, is_quick=quick)


@main.command()
@click.option(
    "--archive",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Read an unpacked copy of the archive.",
)
@click.option("--repo", metavar="URL", help="Fetch from this git URL or path, not the study's own.")
@reading_option
@study_option()
def reproduce(archive: Path | None, repo: str | None, reading: str | None, folder: Path) -> None:
    """Rebuild the paper's tables from its raw replies, and compare."""
    from beliefs.paper.reproduce import reproduce

    if archive and repo:
        raise click.UsageError("Give --archive or --repo, not both.")
    reproduce(folder, archive, repo, reading, click.echo)


@main.command()
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    default="study.zip",
    show_default=True,
    help="The file to write.",
)
@study_option()
def pack(output: Path, folder: Path) -> None:
    """Write a replication package, from which anyone can rebuild the tables.

    It holds the raw replies, the study's files and the exports.
    """
    from beliefs.replication.pack import pack
    from warehouse.study.folder import StudyFolder

    click.echo(pack(StudyFolder.open(folder), output))


@main.command()
@click.argument("package", type=click.Path(exists=True, path_type=Path))
@trust_option
def verify(package: Path, trust: bool) -> None:
    """Rebuild a package's tables in a temporary folder, and compare."""
    from beliefs.replication.verify import verify

    verify(package, trust, click.echo)


@main.command()
@click.option("--models", type=click.IntRange(1), default=10, show_default=True)
@click.option("--quantities", type=click.IntRange(1), default=26, show_default=True)
@click.option("--runs", type=click.IntRange(1, 100_000), default=15, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@study_option("demo")
def demo(models: int, quantities: int, runs: int, seed: int, folder: Path) -> None:
    """Try everything offline, on a panel of fictional models."""
    from beliefs.demo.command import run_demo
    from beliefs.demo.simulation import Design

    run_demo(folder, Design(models, quantities, runs, seed), click.echo)
