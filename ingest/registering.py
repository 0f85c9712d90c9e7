"""Write what an import knows of its models and quantities to the study's files.

What the user typed is never replaced. A true value that an import wrote has its origin and its
value in `true_value_source`, and that origin may revise it for as long as the two still agree.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from ingest.readers.hubs.hub import Hub
from ingest.readers.hubs.tasks import name_of
from ingest.readers.tables.answers_table import Facts
from ingest.readers.tables.truths_table import Cells
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import EVENT, Model, Quantity, Renamable
from warehouse.study.registry_files import MOST_ROWS, amend_registry, to_cell, to_cells, validate
from warehouse.terminal import counted, some

NewIds = dict[type[Renamable], list[str]]
HUB, TABLE = "The hub", "A table of true values"
SCALES = ("linear", "log", "count")  # logit would need bounds too
_SOURCE = re.compile(rf"({HUB}|{TABLE}) gave (-?\d+\.?\d*(?:e[-+]\d+)?)")


def unregistered(study: StudyFolder, cells: Iterable[tuple[str, str]]) -> NewIds:
    distinct = dict.fromkeys(cells)
    return {
        Model: list({key: None for key, _ in distinct if key not in study.ids[Model]}),
        Quantity: list({key: None for _, key in distinct if key not in study.ids[Quantity]}),
    }


def lacking(new: NewIds) -> str:
    listed = ((kind.registry, ", ".join(some(ids))) for kind, ids in new.items() if ids)
    return "; ".join(f"{name}.csv lacks {ids}" for name, ids in listed)


class Amendments:
    """Gathers the cells to write, so that each file is written once."""

    def __init__(self, study: StudyFolder) -> None:
        self._study = study
        self._rows: dict[type[Renamable], Cells] = {Model: {}, Quantity: {}}
        self._new: dict[type[Renamable], set[str]] = {Model: set(), Quantity: set()}
        self._n_filled = 0
        self._changes: Counter[str] = Counter()  # to true values
        self._kept: list[str] = []
        self._remarks: list[str] = []

    def __bool__(self) -> bool:
        return any(self._rows.values())

    def _present(self, kind: type[Renamable], stored: str) -> str:
        return self._study.ids[kind].get(stored, stored)

    def _cells(self, kind: type[Renamable], stored: str) -> dict[str, str]:
        """Return a row as it will be, without the cells that are empty."""
        key = self._present(kind, stored)
        entry = self._study.registry(kind).get(key)
        cells = (to_cells(entry) if entry else {}) | self._rows[kind].get(key, {})
        return {name: text for name, text in cells.items() if text}

    def _write(self, kind: type[Renamable], stored: str, cells: Mapping[str, str]) -> None:
        written = self._cells(kind, stored)
        if changed := {name: text for name, text in cells.items() if written.get(name, "") != text}:
            self._rows[kind].setdefault(self._present(kind, stored), {}).update(changed)

    def add(self, new: NewIds) -> None:
        for kind, ids in new.items():
            self._new[kind].update(ids)
            for key in ids:
                self._rows[kind].setdefault(key, {})
            if (n_rows := len(self._study.registry(kind)) + len(self._new[kind])) > MOST_ROWS:
                raise StudyError(
                    f"{kind.file_name()} would have {n_rows:,} rows, and the limit is "
                    f"{MOST_ROWS:,}. Nothing was imported. Pick some rows with --where."
                )

    def fill(self, facts: Facts) -> None:
        """Fill in the cells that are empty."""
        for kind, found in facts.items():
            for key, cells in found.items():
                written = self._cells(kind, key)
                blank = {name: text for name, text in cells.items() if name not in written}
                self._write(kind, key, blank)
                if key in self._study.ids[kind]:
                    self._n_filled += len(blank)
                if (truth := cells.get("true_value")) and written.get("true_value", truth) != truth:
                    self._kept.append(f"{key} ({written['true_value']}, not {truth})")

    def set_scale(self, keys: Iterable[str], scale: str) -> None:
        for key in keys:
            cells = self._cells(Quantity, key)
            if cells.get("kind") == EVENT or cells.get("scale", scale) != scale:
                raise StudyError(
                    f"--set scale: {key} is an event or has another scale in quantities.csv. "
                    "Nothing was imported. Change it there, or leave the option out."
                )
            if entry := self._study.quantities.get(self._present(Quantity, key)):
                validate(Quantity, entry.model_dump() | {"scale": scale}, f"--set scale, for {key}")
            self._write(Quantity, key, {"scale": scale})

    def take_table(self, truths: Cells) -> None:
        """A table is the user's word, so it also replaces what a hub gave."""
        for key, cells in truths.items():
            truth = cells.get("true_value")
            if truth and self._revise(key, float(truth), TABLE):
                self._write(Quantity, key, cells)
            else:
                self.fill({Quantity: {key: {n: t for n, t in cells.items() if "true_" not in n}}})

    def take_hub(self, hub: Hub) -> None:
        self._take_truths(hub)
        if twins := hub.tasks.twins(self._study.ids[Quantity]):
            self._remarks.append(
                f"Warning: quantities.csv has {len(twins):,} of the hub's questions under several "
                f"ids, such as {twins[0][0]} and {twins[0][1]}. To join two, delete one row and "
                "put its id in the other's former_ids."
            )
        tasks = hub.tasks.held | {k: hub.tasks.of(dict(t)) for k, t in hub.questions.items()}
        rows = {key: self._cells(Quantity, key) for key in tasks}
        for key, (family, other) in hub.tasks.families(tasks).items():
            is_blank = "family" not in rows[key] and key in hub.questions
            if is_blank or rows[key].get("family") == other:
                self._write(Quantity, key, {"family": family})
        scales = defaultdict(set)  # a later week's questions get the scale of the earlier ones
        for key, task in hub.tasks.held.items():
            scales[dict(task).get("target")].add(rows[key].get("scale"))
        for key in tasks.keys() - hub.tasks.held.keys():
            [scale, *others] = scales[dict(tasks[key]).get("target")] or [None]
            if scale in SCALES and not others and "scale" not in rows[key]:
                self._write(Quantity, key, {"scale": str(scale)})

    def _take_truths(self, hub: Hub) -> None:
        problem, reasons = hub.target_data.problem, Counter[str]()
        for key, truth in hub.truths().items():
            cells = self._cells(Quantity, key)
            # An earlier release noted no source and no family. A value that the hub has had is its.
            is_unmarked = not cells.keys() & {"family", "true_value_source"}
            held = float(cells.get("true_value", "nan"))
            if is_unmarked and held in truth.versions and cells.get("name") == name_of(key):
                self._write(Quantity, key, _truth_cells(held, HUB))
            if truth.value is not None or not problem:
                self._revise(key, truth.value, HUB)
            reasons.update([truth.why_none] if truth.why_none else [])
        if reasons or problem:
            why = problem or "; ".join(f"{n:,} {reason}" for reason, n in reasons.most_common())
            self._remarks.append(
                f"The hub gives a true value for {len(hub.questions) - reasons.total():,} of "
                f"{len(hub.questions):,} questions: {why}. To supply others, import a table of "
                "quantity_id and true_value."
            )

    def _revise(self, key: str, value: float | None, origin: str) -> bool:
        """Write a true value, unless the one that is there is of a higher authority."""
        cells = self._cells(Quantity, key)
        before = float(cells["true_value"]) if "true_value" in cells else None
        if before is not None and _origin(cells) not in (HUB, origin):
            if value is not None and not _is_same(before, value):
                self._kept.append(f"{key} ({cells['true_value']}, not {to_cell(value)})")
            return False
        new = _truth_cells(value, origin)
        if (note := cells.get("true_value_source")) and not _SOURCE.fullmatch(note):
            del new["true_value_source"]  # the user's own note, which makes the value theirs
        self._write(Quantity, key, new)
        if before is not None and (value is None or not _is_same(before, value)):
            self._changes["withdrawn" if value is None else "revised"] += 1
        elif before is None and value is not None and key in self._study.ids[Quantity]:
            self._changes["new"] += 1
        return True

    def save(self, say: Callable[[str], None]) -> None:
        new = self._new
        for key in new[Quantity]:
            self._rows[Quantity][key] = {"name": key} | self._rows[Quantity][key]
        for kind, rows in self._rows.items():
            if named := [{kind.key[0]: key} | cells for key, cells in rows.items()]:
                amend_registry(self._study.path_of(kind), kind, named, overwrite=True)
        if any(new.values()):
            n_truths = sum("true_value" in self._rows[Quantity][key] for key in new[Quantity])
            truths = f", {n_truths:,} of them with a true value" if n_truths else ""
            quantities = counted(len(new[Quantity]), "quantity", "quantities")
            say(f"Registered {counted(len(new[Model]), 'model')} and {quantities}{truths}.")
        if self._n_filled:
            say(f"Filled in {self._n_filled:,} empty cells of rows that were registered already.")
        if self._changes:
            counts = ", ".join(f"{n:,} {change}" for change, n in sorted(self._changes.items()))
            say(f"True values of questions that were registered already: {counts}.")
        if self._kept:
            say(
                "Warning: quantities.csv keeps its own true_value for "
                f"{', '.join(some(self._kept, 5))}. To take the imported values, empty those "
                "cells, or the whole column if you typed none of it, and import again."
            )
        for remark in self._remarks:
            say(remark)


def _truth_cells(value: float | None, origin: str) -> dict[str, str]:
    if value is None:
        return {"true_value": "", "true_value_source": ""}
    return {"true_value": to_cell(value), "true_value_source": f"{origin} gave {to_cell(value)}"}


def _origin(cells: Mapping[str, str]) -> str | None:
    """Return who wrote a row's true value, or None if the user did."""
    found = _SOURCE.fullmatch(cells.get("true_value_source", ""))
    return found[1] if found and _is_same(float(found[2]), float(cells["true_value"])) else None


def _is_same(first: float, second: float) -> bool:
    """A spreadsheet saves only the digits that it shows."""
    return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-9 if first and second else 0)
