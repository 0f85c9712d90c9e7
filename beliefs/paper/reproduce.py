"""`beliefs reproduce`: from the paper's archive to a comparison with its published tables."""

from collections.abc import Callable
from pathlib import Path

from beliefs.paper.published import Comparison, compare_with_published, numbered_files
from beliefs.report.site import write_report
from ingest.import_options import Options
from ingest.importer import import_paths
from ingest.readers import archive
from ingest.readers.fetch import fetch_archive
from warehouse.building.dbt_run import build
from warehouse.building.paper_tier import PUBLISHED, check_has_readings, reading_of
from warehouse.database import connect
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder


def reproduce(
    folder: Path,
    copy: Path | None,
    repository: str | None,
    reading: str | None,
    say: Callable[[str], None],
) -> None:
    """Import, build and compare. Fails if the published reading misses a published cell."""
    if StudyFolder(folder).exists:
        _check_is_paper(StudyFolder.open(folder))
    copy = copy or fetch_archive(repository or archive.REPOSITORY, say)
    files = archive.raw_files(copy)
    study = (
        StudyFolder.open(folder) if StudyFolder(folder).exists else StudyFolder.copy_paper(folder)
    )
    import_paths(study, files, say, Options(round=next(iter(study.rounds), None)))
    say("Building with dbt...")
    build(study, reading)
    say(f"Wrote the report: {write_report(study).resolve()}")

    published = archive.published_tables(copy)
    comparison = compare_with_published(study.exports, published, numbered_files())
    with connect(study.database, read_only=True) as connection:
        is_published = reading_of(study, connection, reading) == PUBLISHED
    say(_describe(comparison, is_published))
    if is_published and comparison.different:
        raise StudyError(
            "The tables differ from the published ones. That is expected if the study's runs or "
            "registries are not the paper's; to start afresh, use a new --study folder."
        )


def _check_is_paper(study: StudyFolder) -> None:
    if not study.is_paper:
        raise StudyError(
            f"{study.folder.resolve()} holds another study than the paper's. "
            "Give a new folder with --study."
        )
    check_has_readings(study)


def _describe(comparison: Comparison, is_published: bool) -> str:
    lines = [f"  {line}" for line in comparison.different + comparison.last_place]
    lines.append(
        f"{comparison.n_equal:,} of {comparison.n_cells:,} cells in {comparison.n_tables} tables "
        "equal the published ones."
    )
    if comparison.last_place:
        lines.append(
            f"{len(comparison.last_place)} cells of Table A12 differ in the last place, because "
            "it is rebuilt from rounded published figures."
        )
    if comparison.different and not is_published:
        lines.append("Other differences are expected: this is the corrected reading.")
    return "\n".join(lines)
