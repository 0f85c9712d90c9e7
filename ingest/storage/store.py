"""The raw schema: its migrations, and appending to its tables."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from warehouse.errors import StudyError

Connection = duckdb.DuckDBPyConnection
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("[0-9]*.sql"))
UTC_NOW = "make_timestamp(epoch_us(now()))"


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        connection.rollback()
        raise
    connection.commit()


def migrate(connection: Connection) -> None:
    """Apply the migrations that the file lacks. Its format version is how many it has."""
    with transaction(connection):
        connection.execute(
            "create schema if not exists raw;"
            "create table if not exists raw.migrations (version integer, applied_at timestamp)"
        )
        [(version,)] = connection.sql(
            "select coalesce(max(version), 0) from raw.migrations"
        ).fetchall()
        if version > len(MIGRATIONS):
            raise StudyError(
                f"The database has format version {version}, from a newer release; this one "
                f"reads up to version {len(MIGRATIONS)}. Upgrade beliefs."
            )
        for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
            connection.execute(script.read_text(encoding="utf-8"))
            connection.execute(f"insert into raw.migrations values ({number}, {UTC_NOW})")


def next_import_id(connection: Connection) -> int:
    [(last_id,)] = connection.sql("select max(import_id) from raw.imports").fetchall()
    return int(last_id or 0) + 1


def append(connection: Connection, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """Append rows, which all have the same keys, to a raw table."""
    if rows:
        import pyarrow as pa  # slow to load, and most commands append nothing

        # Found by its name in Python. A registered batch would stay in memory until the commit.
        batch = pa.Table.from_pylist(rows)  # noqa: F841
        connection.execute(f"insert into raw.{table} by name from batch")


def stream(connection: Connection, query: str) -> Iterator[tuple[Any, ...]]:
    """Yield a query's rows without holding them all. Run no other query until the last."""
    result = connection.execute(query)
    while batch := result.fetchmany(2048):
        yield from batch
