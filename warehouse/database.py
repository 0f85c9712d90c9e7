"""Open a study's DuckDB file, and explain in one line when that fails."""

import re
import time
from pathlib import Path
from typing import Any

import duckdb

from warehouse.errors import StudyError

# Every process that can create the file uses these, dbt included.
SETTINGS = {
    "storage_compatibility_version": "v1.4.0",  # so that DuckDB 1.4 shells open the file too
    "default_block_size": "16384",  # a small table takes a whole block, and most marts are small
    "zstd_min_string_length": "200",  # replies and prompts compress tenfold
    "autoinstall_known_extensions": "false",
    "threads": "1",  # the UDFs hold Python's lock anyway, and one thread sums in one order
    "memory_limit": "1500MB",  # larger joins and sorts spill to disk beside the file
    "checkpoint_threshold": "1MB",  # a replaced table's blocks are reused only after a checkpoint
}
_WAIT_SECONDS = 6


class DatabaseBusyError(StudyError):
    """Another process has the file open."""


def connect(path: Path, *, read_only: bool = False, wait: bool = True) -> duckdb.DuckDBPyConnection:
    """Connect, creating the file unless `read_only`. Wait for `elicit`, which holds it briefly."""
    deadline = time.monotonic() + _WAIT_SECONDS * wait
    while True:
        try:
            return _connect(path, read_only)
        except DatabaseBusyError as error:
            if "open in duckdb" in error.message or time.monotonic() >= deadline:
                raise
            time.sleep(0.1)


def _connect(path: Path, read_only: bool) -> duckdb.DuckDBPyConnection:
    try:
        return duckdb.connect(path, read_only=read_only, config=dict(SETTINGS))
    except duckdb.Error as error:
        message = str(error).splitlines()[0]
        if "set lock" not in message and "another process" not in message:
            raise explain(error) from error
        holder = re.search(r"(?:held|open) in (.+?) \(PID (\d+)\)", str(error), re.DOTALL)
        who = f"{Path(holder[1].strip()).name} (PID {holder[2]})" if holder else "another program"
        raise DatabaseBusyError(
            f"{path.name} is locked: it is open in {who}. Close that and run this again."
        ) from error


def explain(error: duckdb.Error) -> StudyError:
    """Turn a fault of the file or the disk into advice."""
    cause = str(error).splitlines()[0].rstrip(".")
    if re.search("(?i)corrupt|not a valid|serializ|could not read enough", cause):
        return StudyError(
            f"The database is damaged ({cause}). Move beliefs.duckdb aside and import your files "
            "again; elicited replies come back from the spool folder by themselves."
        )
    return StudyError(f"{cause}. Check the disk's space and the folder's permissions, and retry.")


def fetch(
    connection: duckdb.DuckDBPyConnection, query: str, *parameters: Any
) -> list[dict[str, Any]]:
    """Return a query's rows, each by column name."""
    result = connection.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def has_table(connection: duckdb.DuckDBPyConnection, schema: str, name: str) -> bool:
    query = "select 1 from duckdb_tables() where schema_name = ? and table_name = ?"
    return bool(fetch(connection, query, schema, name))
