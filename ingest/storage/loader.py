"""Append lines to the raw tables: all of them or none, and none of them twice.

A line is known by its arm, its content, and how often that content has occurred in its file so
far. So a copy of a file adds nothing, a grown file adds its new lines, and identical lines in one
file stay apart. Its hash covers the label that it came with, so a line is looked for under each
label that its arm has had.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PureWindowsPath
from typing import Any

from ingest.storage.store import Connection, append, next_import_id, stream, transaction
from warehouse.errors import StudyError
from warehouse.study.attributes import Attribute
from warehouse.study.history import LINE_TABLES
from warehouse.terminal import progress

Check = Callable[[list[int]], None]
ArmOf = Callable[[str], str]  # names the arm that a stored condition is now in
N_EXAMPLES = 3  # of the unusable responses, for each reason
_BATCH_LINES = 4096


@dataclass(frozen=True, slots=True)
class Place:
    """Where a line belongs. The label is what its source said, and serves to recognise it."""

    label: str = field(compare=False)
    condition: str | None  # None in a spool file of an earlier format
    old_label: str | None = field(default=None, compare=False)  # as format 2 would have said it


@dataclass(frozen=True, slots=True)
class Line:
    """A row for a raw table. `identity` is what makes two lines the same."""

    table: str
    number: int
    place: Place
    identity: str
    columns: dict[str, Any]
    problem: str | None = None  # why a response has no usable answer

    @property
    def cell(self) -> tuple[str, str]:
        return self.columns["model_id"], self.columns["quantity_id"]

    def hash_under(self, label: str) -> str:
        return text_hash(f"{self.table}\n{label}\n{self.identity}")


@dataclass(frozen=True)
class Source:
    """A file's lines, and those of its attributes that are new.

    The origin is `archive`, `table` or `elicit`.
    """

    name: str
    origin: str
    lines: Iterable[Line]
    attributes: Sequence[Attribute] = ()


@dataclass
class Report:
    """What a load did."""

    added: Counter[str] = field(default_factory=Counter)
    n_known: int = 0
    elsewhere: set[str] = field(default_factory=set)  # arms that hold lines meant for another
    unusable: Counter[str] = field(default_factory=Counter)  # of those added, by problem
    examples: dict[str, list[tuple[str, Line]]] = field(default_factory=dict)  # with their sources
    arms: set[str] = field(default_factory=set)
    cells: dict[tuple[str, str], None] = field(default_factory=dict)  # in the order first seen
    personas: dict[str, None] = field(default_factory=dict)  # likewise
    bad_lines: list[str] = field(default_factory=list)


def text_hash(text: str) -> str:
    """Identify a prompt or a line by the first 128 bits of its SHA-256."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def _file_name(source: str) -> str:
    """Know a file wherever it now lies, and in whichever format it is saved."""
    return PureWindowsPath(source).stem.casefold()  # which splits at either kind of slash


def load(
    connection: Connection,
    sources: Iterable[Source],
    check: Check | None = None,
    arm_of: ArmOf | None = None,
    n_lines: int | None = None,
) -> Report:
    """Load the sources in one transaction, unless the check of the new imports raises.

    Paid replies need no `arm_of`, since each has an id of its own. `n_lines` is for the bar.
    """
    with transaction(connection), progress(None, n_lines, "Storing", "lines") as bar:
        loader = _Loader(connection, arm_of, bar.update)
        for source in sources:
            loader.add(source)
        loader.flush()
        if check:
            check(list(range(loader.first_id, loader.next_id)))
    return loader.report


class _Loader:
    def __init__(
        self, connection: Connection, arm_of: ArmOf | None, tick: Callable[[], object]
    ) -> None:
        self.connection, self._arm_of, self._tick = connection, arm_of, tick
        self.report = Report()
        self.first_id = self.next_id = next_import_id(connection)
        self.pending: dict[str, list[dict[str, Any]]] = defaultdict(list)
        # By label and arm, and then by hash, as a number to save memory.
        self.stored: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        self.files: dict[tuple[str, str], set[str]] = defaultdict(set)  # that gave those lines
        # A retracted file comes back if it is imported again. The spool is read unasked.
        known = "from raw.active_imports union from raw.imports where origin = 'elicit'"
        for table in LINE_TABLES:
            query = (
                f"select arm, condition, line_hash from raw.{table} "
                f"semi join ({known}) using (import_id)"
            )
            for label, condition, line_hash in stream(connection, query):
                self.stored[self._group(Place(label, condition))][int(line_hash, 16)] += 1
        for label, condition, name in connection.sql(
            "select distinct arm, condition, source from raw.responses "
            "inner join raw.active_imports using (import_id) where origin = 'table'"
        ).fetchall():
            self.files[self._group(Place(label, condition))].add(_file_name(name))

    def _group(self, place: Place) -> tuple[str, str]:
        if self._arm_of and place.condition:
            return place.label, self._arm_of(place.condition)
        return place.label, place.label

    def _akin(self, place: Place, source: Source, is_copied: bool) -> list[tuple[str, str]]:
        """Return the other labels and arms under which a line may be stored already.

        A file that names no levels is the same file, whichever levels are now the references.
        A table must also have the same name, since another may well repeat a number. A
        colleague's labels are from their files, and so say nothing here.
        """
        own = self._group(place)
        labels = () if is_copied else (place.label, place.old_label)
        akin = []
        for group in self.stored:
            is_same_file = source.origin != "table" or _file_name(source.name) in self.files[group]
            if group != own and (group[1] == own[1] or (group[0] in labels and is_same_file)):
                akin.append(group)
        return akin

    def add(self, source: Source) -> None:
        seen: dict[str, Counter[int]] = defaultdict(Counter)
        akin: dict[tuple[str, str], list[tuple[str, str]]] = {}
        elsewhere: set[str] = set()
        has_news = lacks_conditions = False
        for line in source.lines:
            self._tick()
            if line.table == "rejected_lines":
                reason = line.columns["reason"]
                self.report.bad_lines.append(f"{source.name}, line {line.number}: {reason}")
            else:
                self.report.cells[line.cell] = None
                if persona_id := line.columns.get("persona_id"):
                    self.report.personas[persona_id] = None
            label, arm = group = self._group(line.place)
            copied_hash = line.columns.get("line_hash")  # a line of another copy has its hash
            line_hash = copied_hash or line.hash_under(label)
            if group not in akin:
                akin[group] = self._akin(line.place, source, bool(copied_hash))
            seen[arm][key := int(line_hash, 16)] += 1
            n_stored = self.stored[group][key]
            for other in akin[group]:
                other_key = key if other[0] == label else int(line.hash_under(other[0]), 16)
                n_stored += self.stored[other][other_key]
                if other[1] != arm and self.stored[other][other_key]:
                    elsewhere.add(other[1])
            if seen[arm][key] <= n_stored:
                self.report.n_known += 1
                continue
            has_news = True
            lacks_conditions |= line.place.condition is None
            self.stored[group][key] += 1
            self.report.added[line.table] += 1
            if line.problem:
                self.report.unusable[line.problem] += 1
                if self.report.unusable[line.problem] <= N_EXAMPLES:
                    self.report.examples.setdefault(line.problem, []).append((source.name, line))
            self.report.arms.add(arm)
            place = {"import_id": self.next_id, "line_number": line.number, "arm": label}
            keys = {"condition": line.place.condition, "line_hash": line_hash}
            self.pending[line.table].append(place | keys | line.columns)
            if len(self.pending[line.table]) >= _BATCH_LINES:
                self.flush()
        self.report.elsewhere |= elsewhere
        if elsewhere and has_news and source.origin == "table":
            raise StudyError(
                f"{source.name} went to the arm {min(elsewhere)} when it was last imported, but "
                "the references have changed, and its new rows would go to another. Nothing was "
                "imported. Say where all of it belongs with --arm, or in a column for each factor."
            )
        for number, attribute in enumerate(source.attributes, start=1):
            place = {"import_id": self.next_id, "line_number": number}
            self.pending["attributes"].append(place | attribute._asdict())
        if lacks_conditions:
            self.pending["imports_to_upgrade"].append({"import_id": self.next_id})
        if has_news or source.attributes:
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
