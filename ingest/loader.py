"""Append lines to the raw tables: all of them or none, and none of them twice.

A line is known by its arm, its content, and how often that content has occurred in its file so
far. So a copy of a file adds nothing, a grown file adds its new lines, and identical lines in one
file stay apart.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from ingest.store import Connection, append, next_import_id, transaction
from warehouse.errors import StudyError

TABLES = ("responses", "failed_attempts", "requests", "rejected_lines")
_BATCH_LINES = 4096


@dataclass(frozen=True, slots=True)
class Line:
    """A row for a raw table. `identity` is what makes two lines the same."""

    table: str
    number: int
    arm: str
    identity: str
    columns: dict[str, Any]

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
    arms: set[str] = field(default_factory=set)
    cells: dict[tuple[str, str], None] = field(default_factory=dict)  # in the order first seen
    bad_lines: list[str] = field(default_factory=list)


def text_hash(text: str) -> str:
    """Identify a prompt or a line by the first 128 bits of its SHA-256."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def load(connection: Connection, sources: Iterable[Source]) -> Report:
    """Load the sources in one transaction."""
    with transaction(connection):
        loader = _Loader(connection)
        for source in sources:
            loader.add(source)
        loader.flush()
        _refuse_conflicts(connection, loader.first_id)
    return loader.report


class _Loader:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.report = Report()
        self.first_id = self.next_id = next_import_id(connection)
        self.pending: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.stored: Counter[str] = Counter()
        for table in TABLES:
            hashes = connection.sql(
                f"select line_hash from raw.{table} semi join raw.active_imports using (import_id)"
            )
            self.stored.update(line_hash for (line_hash,) in hashes.fetchall())

    def add(self, source: Source) -> None:
        seen: Counter[str] = Counter()
        has_news = False
        for line in source.lines:
            if line.table == "rejected_lines":
                reason = line.columns["reason"]
                self.report.bad_lines.append(f"{source.name}, line {line.number}: {reason}")
            else:
                self.report.cells[line.cell] = None
            line_hash = text_hash(f"{line.table}\n{line.arm}\n{line.identity}")
            seen[line_hash] += 1
            if seen[line_hash] <= self.stored[line_hash]:
                self.report.n_known += 1
                continue
            has_news = True
            self.stored[line_hash] += 1
            self.report.added[line.table] += 1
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


_CONFLICT = """
    select
        arm, model_id, quantity_id,
        arg_min((source, line_number, run_index), (import_id, line_number)) as earlier,
        arg_min((source, line_number, run_index), (import_id, line_number))
            filter (where {differs} != first_value) as later
    from (
        select
            * exclude (record),
            first({differs}) over (partition by {group} order by import_id, line_number)
                as first_value
        from raw.responses inner join raw.active_imports using (import_id)
        where is_answered and {differs} is not null
    )
    group by {group}
    having bool_or({differs} != first_value and import_id >= ? and origin != 'elicit')
    order by later
    limit 1
"""


def _refuse_conflicts(connection: Connection, first_id: int) -> None:
    """Elicited answers are exempt: they were paid for, and their planner has made these checks."""
    cell = "arm, model_id, quantity_id"
    for group, differs, problem in (
        (f"{cell}, run_index", "line_hash", "would refill run {run} of {cell}, answered at"),
        (cell, "prompt_hash", "would mix two prompts in {cell}; the other prompt is at"),
    ):
        query = _CONFLICT.format(group=group, differs=differs)
        for arm, model, quantity, earlier, later in connection.execute(
            query, [first_id]
        ).fetchall():
            what = problem.format(run=later[2], cell=f"{model} on {quantity} in arm {arm}")
            raise StudyError(
                f"{later[0]}, line {later[1]}: {what} {earlier[0]}, line {earlier[1]}. Nothing "
                "was imported. Keep both with --arm NEW_NAME, or withdraw the earlier one with "
                "`beliefs import --retract SOURCE`."
            )
