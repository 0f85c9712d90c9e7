"""Replies on their way to the database, which a shell or a build may be holding.

Each `elicit` process appends to a file of its own, one line per request with all its answers, and
syncs it before going on. Whatever next opens the database loads the files, and sets them aside in
`loaded/`. They stay there, to refill a database that is lost or replaced by an older copy.
"""

import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

import click
from filelock import FileLock, Timeout

from ingest.storage.loader import Line, Place, Source, load, text_hash
from ingest.storage.records import to_line
from ingest.storage.secrets import Masker
from ingest.storage.store import Connection, append
from warehouse.files import replacing
from warehouse.options import MAIN_ARM
from warehouse.study.history import ARM, to_text

Record = Mapping[str, Any]
_NOWHERE = Place(MAIN_ARM, to_text({ARM: MAIN_ARM}))


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, place: Place, records: Sequence[tuple[str, Record]]) -> None:
        """Put a request and its attempts on disk, each with the raw table that it is for."""
        entry = {"arm": place.label, "condition": place.condition, "records": records}
        self._file.write(json.dumps(entry).encode() + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())


@contextmanager
def alone(folder: Path) -> Iterator[None]:
    """Wait for any other command that adds paid replies, so that no slot is bought twice."""
    lock = FileLock(folder / "elicit.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        click.echo("Another `beliefs elicit` is running on this study. Waiting for it to end...")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    path = folder / f"{time.time_ns()}-{os.getpid()}.spool"
    with _lock(path), path.open("ab") as file:
        yield Writer(file)


def merged_prefix(folder: Path) -> str:
    """Name the files that came from a colleague's copy, so that they can be retracted together."""
    return f"merged-{text_hash(str(folder.resolve()))[:8]}-"


def write_whole(path: Path, records: Iterable[tuple[Place, str, Record]]) -> None:
    """Add a finished file to a spool in one step. Each record has its place and its raw table."""
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        for (_, place), group in groupby(records, lambda each: (each[0].label, each[0])):
            Writer(file).write(place, [(table, record) for _, table, record in group])


def read(folder: Path) -> list[Source]:
    """Return what is waiting now. A line that its writer has not finished is left out."""
    return [
        Source(str(path.resolve()), "elicit", _lines(list(_entries(path, is_finished=False))))
        for path in sorted(folder.glob("[!.]*.spool"))
    ]


def lacking(connection: Connection, folder: Path) -> list[Path]:
    """Return the files that were set aside as loaded, but not by this copy of the database."""
    known = set(connection.sql("select name, n_bytes from raw.spool_files").fetchall())
    paths = sorted(folder.glob("loaded/[!.]*.spool"))
    return [path for path in paths if (path.name, path.stat().st_size) not in known]


def drain(connection: Connection, folder: Path) -> None:
    """Load every file, and set aside those whose writer has gone. Loading twice adds nothing."""
    paths, earlier = sorted(folder.glob("[!.]*.spool")), lacking(connection, folder)
    finished = [path for path in paths if _is_finished(path)]
    if not paths and not earlier:
        return
    load(connection, (source(path, path in earlier + finished) for path in earlier + paths))
    sizes = [{"name": path.name, "n_bytes": path.stat().st_size} for path in earlier + finished]
    append(connection, "spool_files", sizes)
    for path in finished:
        target = folder / "loaded" / path.name
        target.parent.mkdir(exist_ok=True)
        # A colleague may have copied the study while this file was still being written.
        if target.exists() and target.stat().st_size > path.stat().st_size:
            path.unlink()
        else:
            path.replace(target)
        path.with_suffix(".lock").unlink(missing_ok=True)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0)


def _is_finished(path: Path) -> bool:
    try:
        with _lock(path):
            return True
    except Timeout:
        return False


def source(path: Path, is_finished: bool) -> Source:
    """Return a file that is read as it is loaded, since a survey's may not fit in memory."""
    return Source(str(path.resolve()), "elicit", _lines(_entries(path, is_finished)))


def _entries(path: Path, is_finished: bool) -> Iterator[bytes]:
    # A file that is gone was just loaded by another command.
    with suppress(FileNotFoundError), path.open("rb") as file:
        for line in file:
            if not (is_finished or line.endswith(b"\n")):
                return
            yield line.removesuffix(b"\n")


def _lines(entries: Iterable[bytes]) -> Iterator[Line]:
    number, masker = 0, Masker()
    for content in filter(None, entries):
        try:
            entry = json.loads(content)
            place, records = Place(entry["arm"], entry.get("condition")), entry["records"]
        except (KeyError, TypeError, ValueError):
            columns = {"reason": "a reply was cut off while being saved", "content": content}
            yield Line("rejected_lines", number := number + 1, _NOWHERE, content.hex(), columns)
            continue
        for table, record in records:
            yield to_line(json.dumps(record), number := number + 1, place, table, masker)
