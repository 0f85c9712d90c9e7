"""Open a study's DuckDB file, and explain in one line when that fails."""

import contextlib
import os
import re
import time
from pathlib import Path, PureWindowsPath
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
    """Another program has the file open. A shell or a notebook does not let go by itself."""

    def __init__(self, message: str, is_lasting: bool = False) -> None:
        super().__init__(message)
        self.is_lasting = is_lasting


def connect(path: Path, *, read_only: bool = False, wait: bool = True) -> duckdb.DuckDBPyConnection:
    """Connect, creating the file unless `read_only`. Wait for `elicit`, which holds it briefly."""
    deadline = time.monotonic() + (_WAIT_SECONDS if wait else 0)
    while True:
        try:
            return _connect(path, read_only)
        except DatabaseBusyError as error:
            if error.is_lasting or time.monotonic() >= deadline:
                raise
            time.sleep(0.1)


def _connect(path: Path, read_only: bool) -> duckdb.DuckDBPyConnection:
    try:
        return duckdb.connect(path, read_only=read_only, config=dict(SETTINGS))
    except (duckdb.ConnectionException, duckdb.ResourceInUseException) as error:
        if read_only:  # the user's own read-only connection can be shared, with its settings
            with contextlib.suppress(duckdb.Error):
                return duckdb.connect(path, read_only=True)
        raise DatabaseBusyError(
            f"{path.name} is locked by another connection in this Python session. Close that. "
            "One that is opened with duckdb.connect(path, read_only=True) allows reading.",
            is_lasting=True,
        ) from error
    except duckdb.Error as error:
        raise _as_lock(str(error), path, read_only) or explain(error) from error


def _as_lock(message: str, path: Path, read_only: bool) -> DatabaseBusyError | None:
    """Know a lock by DuckDB's own words, since the system's are in the user's language."""
    if holder := re.search(r"(?:is held|already open) in\s+(.+?) \(PID (\d+)\)", message):
        program = PureWindowsPath(holder[1]).name  # which splits at either kind of slash
        return DatabaseBusyError(
            f"{path.name} is locked: it is open in {program} (PID {holder[2]}). Close that, or "
            "let it finish, and run this again.",
            is_lasting=program.startswith("duckdb"),
        )
    # Windows cannot always name the holder, as on a network drive.
    refusal = re.search(
        f'(?:Cannot open|set lock on) file ".*{re.escape(path.name)}": (.*)', message
    )
    if refusal and os.access(path, os.R_OK if read_only else os.R_OK | os.W_OK):
        return DatabaseBusyError(
            f"{path.name} seems to be locked ({refusal[1].strip().rstrip('.')}). Close any program "
            "that has it open, and run this again."
        )
    return None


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
