"""Take the true values, dates and groups that an import gives, and say what they change."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from ingest.readers.hubs.hub import Hub
from ingest.readers.hubs.tasks import name_of
from ingest.registering import Amendments
from ingest.storage.attributes import Key, Ledger, key_of
from warehouse.study.attributes import ANSWERS, HUB, KINDS, TRUTHS, Attribute, typed_value
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Quantity
from warehouse.study.registry_files import to_cell
from warehouse.terminal import some

# Format 3 wrote an imported truth into quantities.csv, with this as its true_value_source.
_FORMAT_3_NOTE = re.compile(r"(The hub|A table of true values) gave (-?\d+\.?\d*(?:e[-+]\d+)?)")
_NOUNS = {"true_value": "True values", "resolved_on": "Dates of resolution", "group": "Groups"}


class Revisions:
    """Adds to the ledger. `study` is without attributes, so that it holds only what was typed."""

    def __init__(self, study: StudyFolder, ledger: Ledger, amendments: Amendments) -> None:
        self._study, self._ledger, self._amendments = study, ledger, amendments
        self._before: dict[Key, Attribute | None] = {}
        self._given: dict[Key, Attribute] = {}
        self._moved: dict[Key, Attribute] = {}  # out of quantities.csv
        self._remarks: list[str] = []

    def take_table(self, source: str, given_by: str, rows: Mapping[str, Mapping[str, str]]) -> None:
        """Take the cells of a table, by id. An empty one may withdraw an earlier value."""
        for key, cells in rows.items():
            for field in (name for name in KINDS if name in cells):
                note = cells.get("true_value_source") if field == "true_value" else None
                self._take(
                    source, Attribute(given_by, key, field, cells[field] or None, note or None)
                )

    def take_hub(self, hub: Hub) -> None:
        for table in hub.tables:
            self.take_table(str(table.path.parent), ANSWERS, table.groups())
        problem, reasons = hub.target_data.problem, Counter[str]()
        for key, truth in hub.truths().items():
            if truth.why_none:
                reasons[truth.why_none] += 1
            if truth.value is None and problem:
                continue
            text = None if truth.value is None else to_cell(truth.value)
            attribute = Attribute(HUB, key, "true_value", text)
            row = self._study.quantity_of(key)
            if row and _is_unmarked(row) and row.true_value in truth.versions:
                self._move(row, HUB, attribute)
            self._take(str(hub.path / "target-data"), attribute)
        if reasons or problem:
            why = problem or "; ".join(f"{n:,} {reason}" for reason, n in reasons.most_common())
            self._remarks.append(
                f"The hub gives a true value for {len(hub.questions) - reasons.total():,} of "
                f"{len(hub.questions):,} questions: {why}. To supply others, import a table of "
                "quantity_id and true_value."
            )

    def _take(self, source: str, attribute: Attribute) -> None:
        key = key_of(self._study, attribute)
        if attribute.field == "true_value" and (row := self._study.quantity_of(key[0])):
            self._take_over_from_format_3(row, attribute)
        self._before.setdefault(key, self._moved.get(key) or self._ledger.standing(key))
        self._given[key] = attribute
        self._ledger.add(source, attribute)

    def _take_over_from_format_3(self, row: Quantity, new: Attribute) -> None:
        """Free a cell that an import wrote, if this one may revise it and the user has not."""
        if not (note := _FORMAT_3_NOTE.fullmatch(row.true_value_source or "")):
            return
        given_by = HUB if note[1] == "The hub" else TRUTHS
        if row.true_value is None:
            self._amendments.empty_truth(row.id)
        elif _is_same(row.true_value, float(note[2])) and new.given_by in (TRUTHS, given_by):
            self._move(row, given_by, new)

    def _move(self, row: Quantity, given_by: str, new: Attribute) -> None:
        """Empty the cell. Its value is stored too, to come back if `new` is retracted."""
        old = Attribute(given_by, row.id, "true_value", to_cell(row.true_value))
        if self._moved.setdefault((row.id, old.field), old) is old:
            self._amendments.empty_truth(row.id)
            if (old.given_by, old.text) != (new.given_by, new.text):
                self._ledger.add(str(self._study.path_of(Quantity).resolve()), old)

    def report(self, say: Callable[[str], None]) -> None:
        for line in (*self._changes(), *self._not_taken(), *self._remarks):
            say(line)
        if self._moved:
            say(
                f"Moved {len(self._moved):,} true values that an earlier import had written into "
                "quantities.csv to the database, where they follow their source."
            )

    def _typed(self, key: Key) -> object:
        entry = self._study.registry(KINDS[key[1]]).get(key[0])
        return None if key in self._moved else typed_value(entry, key[1])

    def _changes(self) -> Iterator[str]:
        changed: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for key, before in self._before.items():
            after = self._ledger.standing(key)
            if self._typed(key) is None and (before and before.text) != (after and after.text):
                change = "withdrawn" if not after else "revised" if before else "new"
                changed[key[1]][change].append(key[0])
        for field, ids in changed.items():
            counts = [
                f"{len(keys):,} {change}"
                + ("" if change == "new" else f" ({', '.join(some(keys, 3))})")
                for change, keys in sorted(ids.items())
            ]
            yield f"{_NOUNS[field]}: {', '.join(counts)}."

    def _not_taken(self) -> Iterator[str]:
        kept: dict[str, list[str]] = defaultdict(list)
        overruled: dict[str, list[str]] = defaultdict(list)
        of_hub = []
        for key, given in self._given.items():
            typed, stands = self._typed(key), self._ledger.standing(key)
            if given.text is None:
                is_of_hub = stands and stands.given_by == HUB and given.given_by == TRUTHS
                if is_of_hub and typed is None:
                    of_hub.append(key[0])
            elif typed is not None:
                if typed != given.text and not _is_same(typed, given.value):
                    kept[given.field].append(f"{key[0]} ({to_cell(typed)}, not {given.text})")
            elif not stands or stands.text != given.text:
                held = stands.text if stands else "none"
                overruled[given.field].append(f"{key[0]} ({held}, not {given.text})")
        for field, listed in kept.items():
            yield (
                f"Warning: {KINDS[field].file_name()} keeps its own {field} for "
                f"{', '.join(some(listed, 5))}. To use the imported values, empty those cells."
            )
        for field, listed in overruled.items():
            yield (
                f"Warning: another imported table decides the {field} of "
                f"{', '.join(some(listed, 5))}. To use these values instead, retract that table."
            )
        if of_hub:
            yield (
                f"The table has no true value for {', '.join(some(of_hub, 5))}, so the hub's "
                "stands. To leave a question out, set its is_excluded in quantities.csv."
            )


def _is_unmarked(row: Quantity) -> bool:
    """Whether a row is as format 2 wrote it for a hub: with a truth, and no source or family."""
    is_bare = row.family is None and row.true_value_source is None
    return is_bare and row.true_value is not None and row.name == name_of(row.id)


def _is_same(first: object, second: object) -> bool:
    """Compare two values. A spreadsheet saves only the digits that it shows."""
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-9 if first and second else 0)
    return first == second
