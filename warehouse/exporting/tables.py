"""Make one table's files, for programs and for readers, with its note and its row of the index."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import duckdb

from warehouse.database import fetch, has_table
from warehouse.exporting import formats, latex, notation
from warehouse.exporting.arms import ANSWERED_LEVELS, ArmNames
from warehouse.exporting.journal import print_journal
from warehouse.exporting.layouts import (
    ARM_PLACE,
    SYNTHETIC,
    Layout,
    Printed,
    Row,
    Text,
    fill,
    in_order,
    leading_rows,
    print_table,
)
from warehouse.exporting.units import MISSING, UNITS, Unit, read_units
from warehouse.issue_kinds import slips_left_out
from warehouse.study.redacting import Redactor

Node = Mapping[str, Any]
_MOST_ROWS_TO_READ = 500
_READINGS = {
    "published": "as they were first recorded, misreadings included (the published reading)",
    "corrected": "as they are read from the text of each reply (the corrected reading)",
}


@dataclass(frozen=True)
class Table:
    """The text of each of a table's files, by name, its row of the index, and its cells."""

    files: dict[str, str]
    entry: dict[str, str]
    printed: dict[str, Any]  # as readers are shown it


@dataclass
class TableMaker:
    """`study` has what a note may name."""

    connection: duckdb.DuckDBPyConnection
    study: Row
    mask: Redactor

    def make(self, name: str, mart: Node, layout: Layout, rows: list[Row]) -> Table:
        is_synthetic, is_paper = self.study["is_synthetic"], self.study["is_paper"]
        ordered = in_order(layout, rows, is_paper)
        table = print_table(layout, ordered, is_synthetic, is_paper)
        files = {f"{name}.csv": formats.to_csv([table.header, *table.rows])}

        if layout.columns and "arm" in rows[0]:
            ordered = in_order(layout, list(map(self._with_arm_names, rows)), is_paper)
        if not self._arms.are_several and all(row.get("arm") == "main" for row in rows):
            columns = [column for column in layout.columns if column.cell != "{arm}"]
            layout = layout.model_copy(update={"columns": columns})
        shown = leading_rows(layout, ordered, is_paper, _MOST_ROWS_TO_READ)
        units = self._units[mart["name"]]
        readable = print_table(layout, shown, is_synthetic, is_paper, self._notations, units)
        title = fill(layout.title, self._with_arm_names(rows[0]))
        note = self._note(mart, layout, layout.note, rows, readable.header)
        if len(shown) < len(rows):
            note += (
                f" Of its {len(rows):,} rows, the table for readers has {len(shown)}, "
                f"{layout.foremost_are}. {name}.csv has them all."
            )
        files[f"{name}.md"] = formats.to_markdown(readable, title, note)

        typeset, latex_note = readable, note
        if layout.journal:
            typeset, template = print_journal(layout.journal, ordered)
            latex_note = self._note(mart, layout, template, rows, typeset.header)
        files[f"{name}.tex"] = latex.to_latex(typeset, title, latex_note, name)
        entry = {
            "file": f"{name}.csv",
            "table": self.number(layout),
            "title": title,
            "note": note,
            "mart": mart["name"],
            "reading": self.study["reading"] if _is_by_the_papers_method(mart) else "",
            "data": SYNTHETIC if is_synthetic else "real",
            "fingerprint": self.study["fingerprint"],
            "has_data": "no" if layout.columns and _has_only_dashes(table, is_synthetic) else "yes",
        }
        return Table(files, entry, vars(readable) | {"has_total": layout.has_total})

    def number(self, layout: Layout) -> str:
        """Return the table's number in the paper, which only the paper's own study uses."""
        return layout.table if self.study["is_paper"] else ""

    def _with_arm_names(self, row: Row) -> Row:
        if not row.get("arm"):
            return row
        names = {key: self._arms.name(row[key]) for key in ("arm", "baseline_arm") if row.get(key)}
        return {**row, **names, ARM_PLACE: self._arms.place(row["arm"])}

    def _note(
        self, mart: Node, layout: Layout, template: str, rows: list[Row], header: list[str]
    ) -> str:
        """Say what the table is of, and explain the units that its headings name."""
        parts = ["Synthetic data."] if self.study["is_synthetic"] else []
        has_rounds = bool(self._arms.rounds)
        parts.append(fill(template, {**rows[0], **self.study, "has_rounds": has_rounds}))
        labelled = "".join(header)
        parts += [unit.meaning for unit in UNITS.values() if f"({unit.label})" in labelled]
        if _is_by_the_papers_method(mart):
            parts.append(
                "This follows the paper's method, in which tails run out to the bounds, with the "
                f"numbers {_READINGS[self.study['reading']]}."
            )
        elif self.study.get("n_slips"):
            parts.append(slips_left_out(self.study["n_slips"]))
        if has_rounds:
            parts.append(self._rounds_of(layout, rows))
        return " ".join(filter(None, parts)).strip()

    def _rounds_of(self, layout: Layout, rows: list[Row]) -> str:
        arms = {row.get("arm") for row in rows} | {fill(layout.arm, self.study)}
        found = {row.get("round") for row in rows} | {self._arms.round(a) for a in arms if a}
        rounds = [name for name in self._arms.rounds if name in found]
        if len(rounds) > 1:
            return (
                f"These are the answers of {len(rounds)} rounds, from {rounds[0]} to {rounds[-1]}."
            )
        return f"These are the answers of the round {rounds[0]}." if rounds else ""

    @cached_property
    def _arms(self) -> ArmNames:
        """A partial build may have left out the marts that say which arms there are."""
        needed = ("arm_factors", "runs", "event_runs")
        is_known = all(has_table(self.connection, "main", mart) for mart in needed)
        return ArmNames(self.mask(fetch(self.connection, ANSWERED_LEVELS)) if is_known else [])

    @cached_property
    def _notations(self) -> dict[str, notation.Notation]:
        return notation.of_quantities(self.connection)

    @cached_property
    def _units(self) -> dict[str, dict[str, Unit]]:
        return read_units(self.connection)


def _is_by_the_papers_method(mart: Node) -> bool:
    return bool(mart["fqn"][1:3] == ["marts", "paper"] and mart["name"].startswith("paper_"))


def _has_only_dashes(table: Printed, is_synthetic: bool) -> bool:
    """Whether a table says nothing beyond its rows' labels, which are a name and an id at most."""
    for row in table.rows:
        cells = row[:-1] if is_synthetic else row
        n_labels = len(list(itertools.takewhile(lambda cell: isinstance(cell, Text), cells[:2])))
        if set(cells[n_labels:]) != {MISSING}:
            return False
    return True
