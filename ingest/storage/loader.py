"""Append lines to the raw tables: all of them or none, and none of them twice.

A line is known by its arm, its content, and how often that content has occurred in its file so
far. So a copy of a file adds nothing, a grown file adds its new lines, and identical lines in one
file stay apart.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from ingest.storage.store import Connection, append, next_import_id, transaction

TABLES = ("responses", "failed_attempts", "requests", "rejected_lines")
Check = Callable[[list[int]], None]
_BATCH_LINES = 4096


@dataclass(frozen=True, slots=True)
class Line:
    """A row for a raw table. `identity` is what makes two lines the same."""

    table: str
    number: int
    arm: str
    identity: str
    columns: dict[str, Any]
    problem: str | None = None  # why a response has no usable answer

    @property
    def cell(self) -> tuple[str, str]:
        return self.columns["model_id"], self.columns["quantity_id"]


@dataclass(frozen=True)
class Source:
    """A file's lines. The origin is `archive`, `table` or `elicit`."""

    name: str
    origin: str
    lines: Iterable[Line]


@dataclass
class Report:
    """What a load did."""

    added: Counter[str] = field(default_factory=Counter)
    n_known: int = 0
    unusable: Counter[str] = field(default_factory=Counter)  # of those added, by problem
    arms: set[str] = field(default_factory=set)
    cells: dict[tuple[str, str], None] = field(default_factory=dict)  # in the order first seen
    bad_lines: list[str] = field(default_factory=list)


def text_hash(text: str) -> str:
    """Identify a prompt or a line by the first 128 bits of its SHA-256."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def load(connection: Connection, sources: Iterable[Source], check: Check | None = None) -> Report:
    """Load the sources in one transaction, unless the check of the new imports raises."""
    with transaction(connection):
        loader = _Loader(connection)
        for source in sources:
            loader.add(source)
        loader.flush()
        if check:
            check(list(range(loader.first_id, loader.next_id)))
    return loader.report


class _Loader:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.report = Report()
        self.first_id = self.next_id = next_import_id(connection)
        self.pending: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.stored: Counter[int] = Counter()  # by hash, as a number to save memory
        # A retracted file comes back if it is imported again. The spool is read unasked.
        known = "from raw.active_imports union from raw.imports where origin = 'elicit'"
        for table in TABLES:
            hashes = connection.execute(
                f"select line_hash from raw.{table} semi join ({known}) using (import_id)"
            )
            while batch := hashes.fetchmany(_BATCH_LINES):
                self.stored.update(int(line_hash, 16) for (line_hash,) in batch)

    def add(self, source: Source) -> None:
        seen: Counter[int] = Counter()
        has_news = False
        for line in source.lines:
            if line.table == "rejected_lines":
                reason = line.columns["reason"]
                self.report.bad_lines.append(f"{source.name}, line {line.number}: {reason}")
            else:
                self.report.cells[line.cell] = None
            line_hash = line.columns.get("line_hash")  # a line of another copy has its hash
            line_hash = line_hash or text_hash(f"{line.table}\n{line.arm}\n{line.identity}")
            seen[key := int(line_hash, 16)] += 1
            if seen[key] <= self.stored[key]:
                self.report.n_known += 1
                continue
            has_news = True
            self.stored[key] += 1
            self.report.added[line.table] += 1
            self.report.unusable.update(filter(None, [line.problem]))
            self.report.arms.add(line.arm)
            place = {"import_id": self.next_id, "line_number": line.number, "arm": line.arm}
            self.pending[line.table].append(place | {"line_hash": line_hash} | line.columns)
            if len(self.pending[line.table]) >= _BATCH_LINES:
                self.flush()
        if has_news:
            self.pending["imports"].append(
                {
                    "import_id": self.next_id,
                    "origin": source.origin,
                    "source": source.name,
                    "imported_at": datetime.now(UTC).replace(tzinfo=None),
                }
            )
            self.next_id += 1

    def flush(self) -> None:
        while self.pending:
            append(self.connection, *self.pending.popitem())
