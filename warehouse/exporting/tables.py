"""Make one table's files, for programs and for readers, with its note and its row of the index."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import duckdb

from warehouse.exporting import formats, latex, notation
from warehouse.exporting.journal import print_journal
from warehouse.exporting.layouts import (
    MISSING,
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
from warehouse.exporting.units import UNITS, Unit, read_units
from warehouse.issue_kinds import slips_left_out

Node = Mapping[str, Any]
_MOST_ROWS_TO_READ = 500
_READINGS = {
    "published": "as they were first recorded, misreadings included (the published reading)",
    "corrected": "as they are read from the text of each reply (the corrected reading)",
}


@dataclass(frozen=True)
class Table:
    """The text of each of a table's files, by name, and its row of the index."""

    files: dict[str, str]
    entry: dict[str, str]


@dataclass
class TableMaker:
    """`study` has what a note may name."""

    connection: duckdb.DuckDBPyConnection
    study: Row

    def make(self, name: str, mart: Node, layout: Layout, rows: list[Row]) -> Table:
        is_synthetic, is_paper = self.study["is_synthetic"], self.study["is_paper"]
        table = print_table(layout, rows, is_synthetic, is_paper)
        files = {f"{name}.csv": formats.to_csv([table.header, *table.rows])}

        shown = leading_rows(layout, rows, is_paper, _MOST_ROWS_TO_READ)
        units = self._units[mart["name"]]
        readable = print_table(layout, shown, is_synthetic, is_paper, self._notations, units)
        title = fill(layout.title, rows[0])
        note = self._note(mart, layout.note, rows[0], readable.header)
        if len(shown) < len(rows):
            note += (
                f" Of its {len(rows):,} rows, the table for readers has {len(shown)}, "
                f"{layout.foremost_are}. {name}.csv has them all."
            )
        files[f"{name}.md"] = formats.to_markdown(readable, title, note)

        latex_note = note
        if layout.journal:
            readable = print_journal(layout.journal, in_order(layout, rows, is_paper))
            latex_note = self._note(mart, layout.journal.note, rows[0], readable.header)
        files[f"{name}.tex"] = latex.to_latex(readable, title, latex_note, name)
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
        return Table(files, entry)

    def number(self, layout: Layout) -> str:
        """Return the table's number in the paper, which only the paper's own study uses."""
        return layout.table if self.study["is_paper"] else ""

    def _note(self, mart: Node, template: str, row: Row, header: list[str]) -> str:
        """Say what the table is of, and explain the units that its headings name."""
        parts = ["Synthetic data."] if self.study["is_synthetic"] else []
        parts.append(fill(template, {**row, **self.study}))
        labelled = "".join(header)
        parts += [unit.meaning for unit in UNITS.values() if f"({unit.label})" in labelled]
        lead_round = self.study.get("lead_round")
        if _is_by_the_papers_method(mart):
            lead_round = self.study.get("paper_round")
            parts.append(
                "This follows the paper's method, in which tails run out to the bounds, with the "
                f"numbers {_READINGS[self.study['reading']]}."
            )
        elif self.study.get("n_slips"):
            parts.append(slips_left_out(self.study["n_slips"]))
        if lead_round and not row.keys() & {"arm", "factor"}:
            parts.append(f"These are the answers of the round {lead_round}.")
        return " ".join(filter(None, parts)).strip()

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
