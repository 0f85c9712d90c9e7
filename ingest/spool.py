"""Replies on their way to the database, which a shell or a build may be holding.

Each `elicit` process appends to a file of its own, one line per request with all its answers, and
syncs it before going on. Whatever next opens the database loads the files.
"""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import duckdb
from filelock import FileLock, Timeout

from ingest.jsonl import to_line
from ingest.loader import Line, Source, load
from ingest.secrets import Masker
from warehouse.options import MAIN_ARM

Record = Mapping[str, Any]


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, arm: str, records: Sequence[tuple[str, Record]]) -> None:
        """Put a request and its attempts on disk, each with the raw table that it is for."""
        self._file.write(json.dumps({"arm": arm, "records": records}).encode() + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    path = folder / f"{time.time_ns()}-{os.getpid()}.spool"
    with _lock(path), path.open("ab") as file:
        yield Writer(file)


def read(folder: Path) -> list[Source]:
    """Return what is spooled now. A line that its writer has not finished is left out."""
    return [_source(path, is_finished=False) for path in sorted(folder.glob("*.spool"))]


def drain(connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """Load every file, and set aside those whose writer has gone. Loading twice adds nothing.

    Paid replies cannot be had again, so a database that holds none also gets those set aside.
    """
    paths, loaded = sorted(folder.glob("*.spool")), folder / "loaded"
    finished = [path for path in paths if _is_finished(path)]
    sources = (_source(path, path in finished) for path in paths)
    is_new = not connection.sql("from raw.imports where origin = 'elicit' limit 1").fetchall()
    earlier = sorted(loaded.glob("*.spool")) if is_new else []
    if paths or earlier:
        load(connection, chain((_source(path, True) for path in earlier), sources))
    for path in finished:
        loaded.mkdir(exist_ok=True)
        path.replace(loaded / path.name)
        path.with_suffix(".lock").unlink(missing_ok=True)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0)


def _is_finished(path: Path) -> bool:
    try:
        with _lock(path):
            return True
    except Timeout:
        return False


def _source(path: Path, is_finished: bool) -> Source:
    try:
        content = path.read_bytes()
    except FileNotFoundError:  # just loaded by another command
        content = b""
    *lines, rest = content.split(b"\n")
    return Source(str(path.resolve()), "elicit", _lines([*lines, rest * is_finished]))


def _lines(entries: list[bytes]) -> Iterator[Line]:
    number, masker = 0, Masker()
    for content in filter(None, entries):
        try:
            entry = json.loads(content)
        except ValueError:
            columns = {"reason": "a reply was cut off while being saved", "content": content}
            yield Line("rejected_lines", number := number + 1, MAIN_ARM, content.hex(), columns)
            continue
        for table, record in entry["records"]:
            yield to_line(json.dumps(record), number := number + 1, entry["arm"], table, masker)
