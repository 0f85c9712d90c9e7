"""Open a study's marts for reading, and say so if they are older than the study."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import duckdb

from ingest.storage.opening import open_store
from warehouse.building import stamps
from warehouse.building.project import code_hash
from warehouse.database import DatabaseBusyError, connect, fetch
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.paths import PACKAGE
from warehouse.study.redacting import Redactor, keys_in_environment
from warehouse.terminal import command_line, some, warn

Connection = duckdb.DuckDBPyConnection
CORE = ("study", "runs", "cells", "panel_models", "panel_quantities", "arm_factors", "data_issues")


class StudyWarning(UserWarning):
    """A result is older than the study, or may mislead."""


def check_database(study: StudyFolder) -> None:
    """Make sure that there is a database, and load what its spool holds if it is free."""
    if any(study.spool.rglob("*.*")) and os.access(study.folder, os.W_OK):
        with contextlib.suppress(DatabaseBusyError), open_store(study.database, wait=False):
            pass
    if not study.database.exists():
        raise StudyError(
            f"{study.folder.resolve()} has no database yet. Fill a study with `beliefs elicit`, "
            "`beliefs import` or `beliefs reproduce`, and run `beliefs build`."
        )


@contextlib.contextmanager
def open_marts(
    study: StudyFolder, needed: Sequence[str] | None, say: Callable[[str], None] = warn
) -> Iterator[Connection]:
    """Open the database read-only. `needed` names the marts that will be read; None is all."""
    check_database(study)
    _upgrade(study)
    with connect(study.database, read_only=True) as connection:
        if warning := staleness(study, connection, needed):
            say(warning)
        try:
            yield connection
        except duckdb.CatalogException as error:
            cause = str(error).splitlines()[0]
            raise StudyError(
                f"The marts are not built. Run {build_command(study)}. ({cause})"
            ) from None


def _upgrade(study: StudyFolder) -> None:
    """Build again what an earlier release built, since the commands read today's marts."""
    with connect(study.database, read_only=True) as connection:
        if not stamps.is_from_an_earlier_release(connection):
            return
        [about] = fetch(connection, "from study")
    from warehouse.building.dbt_run import build

    warn("an earlier release built this study. Building it once with this one...")
    build(StudyFolder.open(study.folder), about.get("reading"), is_quiet=True)


def redactor(study: StudyFolder, connection: Connection) -> Redactor:
    """Return the study's redactor. Without its files, only the environment names keys."""
    try:
        return Redactor.of(study, connection)
    except StudyError:
        return Redactor(keys_in_environment(), folder=study.folder)


def staleness(
    study: StudyFolder, connection: Connection, needed: Sequence[str] | None
) -> str | None:
    """Say why the marts may not be true of the study as it now is."""
    if stamps.is_from_an_earlier_release(connection):
        return f"an earlier release built these results. Run {build_command(study)}."
    if not (built := stamps.built_from(connection, "is_mart")):
        return None
    try:  # a database that is sent alone has no files to be older than
        now = stamps.fingerprint(study, connection) if study.exists else None
    except StudyError as error:
        return f"the study's files were edited after the last build, and now fail: {error.message}"
    core, fix = built["study"], f"Run {build_command(study)}."
    if any(study.spool.glob("[!.]*.spool")):
        return f"newer answers are on their way, and are not in these results. {fix}"
    if core is None:
        return f"the last build did not finish, so these results may be old or mixed. {fix}"
    if now and core.code_hash != code_hash(study):  # whose fingerprints need not be comparable
        return (
            "these results were built by another release, or from other dbt files, and may be out "
            f"of date. {fix}"
        )
    if now not in (None, core.fingerprint):
        return (
            "the answers or the study's files have changed since the last good build, so these "
            f"results are out of date. {fix}"
        )
    if older := [name for name in needed or built if built.get(name, core) != core]:
        return f"the last build left out {', '.join(some(older, 3))}, which may be old. {fix}"
    return None


def is_mixed(connection: Connection) -> bool:
    """Whether our own marts come from builds of different answers or files, or one is unfinished.

    A study's own dbt models do not count, so that a failing test of one blocks nothing else.
    """
    ours = {file.stem for file in (PACKAGE / "models/marts").rglob("*.sql")}
    built = [each for name, each in stamps.built_from(connection).items() if name in ours]
    return len({each and (each.fingerprint, each.reading) for each in built}) > 1


def build_command(study: StudyFolder) -> str:
    place = ["--study", str(study.folder)] if study.folder != Path() else []
    return f"`{command_line(['beliefs', 'build', *place])}`"
