"""Open a study's database for writing, and bring it up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ingest import spool
from ingest.store import Connection, migrate
from warehouse.database import connect
from warehouse.study import Study


@contextmanager
def open_store(path: Path, *, wait: bool = True) -> Iterator[Connection]:
    """Apply any migrations, and load any replies that are spooled beside the file."""
    with connect(path, wait=wait) as connection:
        migrate(connection)
        spool.drain(connection, Study(path.parent).spool)
        yield connection
