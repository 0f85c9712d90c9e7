"""What each mart was last built from, so that no command shows an old result as a new one.

The schema `builds` has a row for each dbt model and seed. Its inputs are cleared when a run of dbt
starts on it, and noted again only once it, all that feeds it and their tests have passed.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import duckdb

from warehouse.building.paper_tier import reading_of
from warehouse.building.project import code_hash, own_files
from warehouse.database import has_table
from warehouse.study.folder import StudyFolder
from warehouse.study.history import LINE_TABLES, read_history
from warehouse.study.registries import REGISTRIES, Entry

Connection = duckdb.DuckDBPyConnection
BUILT = ("model", "seed")  # the kinds of dbt node that have a row
# Raise this when the commands could not read, or should not trust, marts of the release before.
MARTS_VERSION = 5
_SCHEMA = """
    create schema if not exists builds;
    create table if not exists builds.models (
        name varchar, is_core boolean, is_mart boolean,
        fingerprint varchar, reading varchar, code_hash varchar
    );
    create table if not exists builds.files (name varchar, file_hash varchar);
"""


@dataclass(frozen=True)
class Inputs:
    """All that decides what a build gives."""

    fingerprint: str
    reading: str
    code_hash: str

    @classmethod
    def of(cls, study: StudyFolder, connection: Connection, reading: str | None = None) -> "Inputs":
        return cls(
            fingerprint(study, connection), reading_of(study, connection, reading), code_hash(study)
        )


def fingerprint(study: StudyFolder, connection: Connection) -> str:
    """Hash what the answers and the study's files say, however they were saved or ordered.

    Only values that differ from their defaults count, so a new optional column changes nothing.
    """
    study = study.with_history(read_history(connection))
    active = "semi join raw.active_imports using (import_id)"
    sums = [
        f"(select sum(('0x' || left(line_hash, 16))::ubigint) from raw.{table} {active})"
        for table in LINE_TABLES
    ]
    microdata = f"(select arg_max(file_hash, import_id) from raw.tax_units {active})"
    parts = [
        connection.sql(f"select {', '.join(sums)}, {microdata}").fetchall(),
        study.settings.model_dump(exclude_defaults=True),
        {kind.registry: rows for kind in REGISTRIES if (rows := _stated(study.entries(kind)))},
        [text for path, text in own_files(study).items() if "/seeds/own/" in path],
    ]
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


def _stated(entries: Iterable[Entry]) -> list[dict[str, Any]]:
    return [entry.model_dump(exclude_defaults=True) for entry in entries]


def start(connection: Connection, models: list[Mapping[str, Any]], selected: list[str]) -> None:
    """List the project's dbt models, keeping what is known of those that this run leaves alone."""
    connection.execute(_SCHEMA)
    _drop_all_but(connection, [model["name"] for model in models])
    connection.execute(
        f"create or replace table builds.release as select {MARTS_VERSION} as marts_version"
    )
    connection.execute(
        """create or replace table builds.models as
        select
            project.name, list_contains(project.tags, 'core') as is_core, project.is_mart,
            known.fingerprint, known.reading, known.code_hash
        from (
            select unnest(?) as name, unnest(?::varchar[][]) as tags, unnest(?) as is_mart
        ) as project
        left join builds.models as known
            on project.name = known.name and not list_contains(?::varchar[], known.name)""",
        [
            [model["name"] for model in models],
            [list(model["tags"]) for model in models],
            [model["schema"] == "main" for model in models],
            [model["name"] for model in models if model["unique_id"] in selected],
        ],
    )


def _drop_all_but(connection: Connection, names: list[str]) -> None:
    """Drop what an earlier build made and this project lacks, which would pass for current."""
    gone = connection.execute(
        """select table_schema, table_name, table_type from information_schema.tables
        semi join builds.models on table_name = name
        where table_schema in ('main', 'intermediate', 'staging', 'seeds')
            and not list_contains(?::varchar[], table_name)""",
        [names],
    ).fetchall()
    for schema, name, kind in gone:
        quoted = '"' + name.replace('"', '""') + '"'
        connection.execute(f"drop {'view' if kind == 'VIEW' else 'table'} {schema}.{quoted}")


def is_from_an_earlier_release(connection: Connection) -> bool:
    """Whether there are marts, in a form that is no longer ours."""
    if not has_table(connection, "main", "study"):
        return False
    if not has_table(connection, "builds", "release"):
        return True
    return bool(
        connection.execute(
            "from builds.release where marts_version < ?", [MARTS_VERSION]
        ).fetchall()
    )


def finish(connection: Connection, names: Iterable[str], inputs: Inputs) -> None:
    connection.execute(
        "update builds.models set fingerprint = ?, reading = ?, code_hash = ? "
        "where list_contains(?::varchar[], name)",
        [*astuple(inputs), list(names)],
    )


def note_files(connection: Connection, folder: Path, names: Iterable[str]) -> None:
    """Remember these exports as they now are, or forget those that are gone."""
    hashes = {name: _file_hash(folder / name) for name in names}
    connection.execute(
        """create or replace table builds.files as
        with written as (select unnest(?::varchar[]) as name, unnest(?::varchar[]) as file_hash)
        from builds.files anti join written using (name)
        union all from written where file_hash is not null""",
        [list(hashes), list(hashes.values())],
    )


def built_from(connection: Connection, condition: str = "true") -> dict[str, Inputs | None]:
    """Return the inputs of the dbt models that meet a condition; None if one is unfinished."""
    if not has_table(connection, "builds", "models"):
        return {}
    rows = connection.sql(
        f"select name, fingerprint, reading, code_hash from builds.models where {condition}"
    )
    return {name: Inputs(*rest) if rest[0] else None for name, *rest in rows.fetchall()}


def is_current(
    study: StudyFolder, connection: Connection, reading: str | None, is_quick: bool
) -> bool:
    """Whether a build would make again what is there, exports included."""
    built = set(built_from(connection, "is_core" if is_quick else "true").values())
    return built == {Inputs.of(study, connection, reading)} and all(
        _file_hash(study.exports / name) == file_hash
        for name, file_hash in exported(connection, is_quick).items()
    )


def exported(connection: Connection, is_quick: bool) -> dict[str, str]:
    """Return the hash of each file that builds wrote, or of those that a quick one writes."""
    if not has_table(connection, "builds", "files"):
        return {}
    files = connection.sql("select name, file_hash from builds.files").fetchall()
    of_the_core = {f"{name}.parquet" for name in built_from(connection, "is_core")}
    return {name: hashed for name, hashed in files if not is_quick or name in of_the_core}


def edited_exports(connection: Connection, folder: Path) -> list[str]:
    """Return the tables that are there, but not as a build wrote them."""
    return sorted(
        name
        for name, file_hash in exported(connection, is_quick=False).items()
        if not name.endswith(".parquet") and _file_hash(folder / name) not in (None, file_hash)
    )


def _file_hash(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
