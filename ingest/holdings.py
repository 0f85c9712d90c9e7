"""What a study holds already, read from its raw tables and its spool.

Planning must not wait for a build, nor for a shell to close, so this reads no mart, and works on a
copy of the database when the file is locked.
"""

import json
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ingest import spool
from ingest.loader import load
from ingest.opening import open_store
from ingest.store import Connection
from udfs.answers import parse_answer
from warehouse.database import DatabaseBusyError
from warehouse.study import Study

_ACTIVE = "inner join raw.active_imports using (import_id)"


@dataclass
class HeldCell:
    """A cell's slots, by run index."""

    usable: set[int] = field(default_factory=set)
    tried: set[int] = field(default_factory=set)
    imported: set[int] = field(default_factory=set)
    prompt_hash: str | None = None

    def lacking(self, n_runs: int) -> list[int]:
        first = 0 if 0 in self.imported else 1
        empty = [index for index in range(first, first + n_runs) if index not in self.usable]
        return empty[: max(n_runs - len(self.usable), 0)]


@dataclass
class Usage:
    """A model's requests so far. The tokens are of those that reported them."""

    known_cost_usd: float = 0
    n_priced: int = 0
    n_unpriced: int = 0
    n_answers: int = 0
    n_completion_tokens: int = 0
    n_measured: int = 0
    n_prompt_tokens: int = 0


@dataclass
class Holdings:
    cells: dict[tuple[str, str], dict[str, HeldCell]] = field(default_factory=dict)
    prompts: dict[str, str] = field(default_factory=dict)
    usage: dict[tuple[str, str], Usage] = field(default_factory=lambda: defaultdict(Usage))

    def cell(self, arm: str, model_id: str, quantity_id: str) -> HeldCell:
        return self.cells.setdefault((arm, quantity_id), {}).setdefault(model_id, HeldCell())

    def wordings(self, arm: str, quantity_id: str, only_imported: bool = False) -> Counter[str]:
        """Count the models that answered each prompt."""
        return Counter(
            cell.prompt_hash
            for cell in self.cells.get((arm, quantity_id), {}).values()
            if cell.prompt_hash and (cell.imported or not only_imported)
        )


def read_holdings(study: Study) -> Holdings:
    holdings = Holdings()
    with _current(study) as connection:
        _read_attempts(connection, holdings)
        _read_requests(connection, holdings)
    return holdings


@contextmanager
def _current(study: Study) -> Iterator[Connection]:
    # Read before the database is copied: another command may load and move them in between.
    spooled = spool.read(study.spool)
    try:
        with open_store(study.database, wait=False) as connection:
            yield connection
    except DatabaseBusyError:
        with (
            tempfile.TemporaryDirectory() as folder,
            open_store(_snapshot(study.database, Path(folder))) as connection,
        ):
            load(connection, spooled)
            yield connection


def _snapshot(database: Path, folder: Path) -> Path:
    """Copy the file and its log, again if a checkpoint rewrote the file meanwhile."""
    copy, log = folder / database.name, f"{database.name}.wal"
    while True:
        before = database.stat().st_mtime_ns
        shutil.copyfile(database, copy)
        try:
            shutil.copyfile(database.with_name(log), folder / log)
        except FileNotFoundError:
            (folder / log).unlink(missing_ok=True)
        if database.stat().st_mtime_ns == before:
            return copy


def _rows(connection: Connection, query: str) -> Iterator[tuple[str, ...]]:
    result = connection.execute(query)
    while batch := result.fetchmany(2048):
        yield from batch


def _read_attempts(connection: Connection, holdings: Holdings) -> None:
    slot = "arm, model_id, quantity_id, run_index"
    query = f"select {slot}, prompt_hash, is_answered, origin, record from raw.responses {_ACTIVE}"
    for *key, index, prompt_hash, is_answered, origin, record in _rows(connection, query):
        cell, fields = holdings.cell(*key), json.loads(record)
        cell.tried.add(int(index))
        if origin != "elicit":
            cell.imported.add(int(index))
        if parse_answer(fields.get("raw_response")).quantiles:
            cell.usable.add(int(index))
        if is_answered and prompt_hash:
            cell.prompt_hash = prompt_hash
            holdings.prompts.setdefault(prompt_hash, fields["prompt"])
    query = f"select distinct {slot} from raw.failed_attempts {_ACTIVE} where run_index is not null"
    for *key, index in _rows(connection, query):
        holdings.cell(*key).tried.add(int(index))


def _read_requests(connection: Connection, holdings: Holdings) -> None:
    query = f"select arm, model_id, record from raw.requests {_ACTIVE}"
    for arm, model_id, record in _rows(connection, query):
        usage, fields = holdings.usage[arm, model_id], json.loads(record)
        cost = fields.get("estimated_total_cost_usd")
        cost = (fields.get("usage") or {}).get("cost") if cost is None else cost
        usage.known_cost_usd += cost or 0
        usage.n_priced += cost is not None
        usage.n_unpriced += cost is None and not fields.get("is_refused")
        if fields.get("completion_tokens"):
            usage.n_measured += 1
            usage.n_answers += fields.get("batch_size") or 1
            usage.n_prompt_tokens += fields.get("prompt_tokens") or 0
            usage.n_completion_tokens += fields["completion_tokens"]
