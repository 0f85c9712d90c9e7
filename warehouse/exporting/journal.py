"""Lay estimates out as a journal does: a column for each outcome, and intervals beneath."""

from collections.abc import Sequence

from warehouse.exporting.layouts import Journal, Printed, Row, Text, fill
from warehouse.exporting.units import MISSING, UNITS


def print_journal(journal: Journal, rows: Sequence[Row]) -> tuple[Printed, str]:
    """Return a table and its note. The rows are in order, and have a `unit` and `is_clear`."""
    rows = [row for row in rows if row[journal.leave_out] is None]
    lines: dict[tuple[str, ...], dict[tuple[str, str], Row]] = {}
    for row in rows:
        names = tuple(fill(column.cell, row) for column in journal.names)
        label = row.get("unit_name") or UNITS[row["unit"]].label
        lines.setdefault(names, {})[row[journal.across], label] = row
    header = [column.header for column in (*journal.names, *journal.counts)]
    # An outcome has a column for each unit that it comes in.
    outcomes = sorted(
        {key for found in lines.values() for key in found},
        key=lambda key: (journal.order.index(key[0]), key[1]),
    )
    header += [Text(f"{name.capitalize()} ({label})") for name, label in outcomes]
    printed = []
    for names, found in lines.items():
        counts = [_range([fill(c.cell, row) for row in found.values()]) for c in journal.counts]
        cells = [_cells(found.get(key), journal) for key in outcomes]
        estimates, intervals = zip(*cells, strict=True)
        printed.append([*names, *counts, *estimates])
        if any(intervals):
            printed.append([*(Text("") for _ in names), *("" for _ in counts), *intervals])
    note = journal.note
    if causes := sorted({cause for row in rows for cause in row[journal.depends_on] or ()}):
        note += (
            f" † The effect depends on the {' or the '.join(causes)}, so this average may mislead. "
            "The table interactions says how."
        )
    return Printed(header, printed), note


def _range(counts: list[str]) -> str:
    return "–".join(dict.fromkeys([min(counts, key=int), max(counts, key=int)]))


def _cells(row: Row | None, journal: Journal) -> tuple[str, str]:
    name = journal.estimate
    if row is None or row[name] is None:
        return MISSING, ""
    estimate, low, high = (
        UNITS[row["unit"]].text(row[name + end]) for end in ("", "_low", "_high")
    )
    marks = ("*" if row["is_clear"] else "") + ("†" if row[journal.depends_on] else "")
    return estimate + marks, "" if low == MISSING else f"[{low}, {high}]"
