"""A table is a mart's rows and its headings. Numbers are written by the units of their columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from beliefs.report.words import Row, grouped_by
from warehouse.exporting.units import BY_ROW, OWN, UNITS, Unit


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # sorts the column
    href: str | None = None
    other: str | None = None  # what another reading gives, with its name, where that differs
    unit: Unit | None = None
    below: Sequence[str] = ()  # lines in small print, such as an interval
    is_clear: bool = False
    flag: str | None = None


@dataclass(frozen=True)
class Estimate:
    """A column with its 95% interval in _low and _high. With a p-value, a clear one is bold."""

    name: str
    p_value: str | None = None
    is_clear: str = "is_clear"


@dataclass(frozen=True)
class Part:
    """A column of one of the rows that `side_by_side` has put together."""

    key: str | float
    column: "Column"


# A name is a column of the mart, and two names are the ends of an interval.
Column = str | tuple[str, str] | Estimate | Part | Callable[[Row], Cell | str | None]


@dataclass(frozen=True)
class Line:
    cells: Sequence[Cell | None]
    anchor: str | None = None
    tags: Mapping[str, str] | None = None  # decide whether the page's filters show it


@dataclass(frozen=True)
class Table:
    """What the macro `table` renders. `total` stays beneath the lines, however they are sorted."""

    headings: Sequence[str]
    lines: Sequence[Line]
    total: Line | None = None
    remark: str | None = None  # which holds of every line

    def __bool__(self) -> bool:
        return bool(self.lines)

    def has(self, title: str) -> bool:
        return any(heading.startswith(title) for heading in self.headings)


@dataclass(frozen=True)
class Mart:
    """The units of a mart's columns. A number whose column states none cannot be printed."""

    units: Mapping[str, Unit]
    quantities: Mapping[str, Row]

    def unit(self, row: Row, name: str) -> Unit:
        unit = UNITS["count"] if name.startswith("n_") else self.units[name]
        if unit.name == BY_ROW:
            unit = UNITS[row["unit"]]
        if unit.name != OWN:
            return unit
        if row.get("quantity_id"):
            return self.quantities[row["quantity_id"]]["measure"]  # type: ignore[no-any-return]
        return replace(unit, label=row.get("unit_name") or "")

    def text(self, row: Row, name: str) -> str:
        return self.unit(row, name).text(row[name])

    def span(self, row: Row, name: str) -> str | None:
        """Write the interval of a column that has its ends in _low and _high."""
        low, high = row[f"{name}_low"], row[f"{name}_high"]
        return None if low is None else self.unit(row, name).span(low, high)

    def cell(self, row: Row, column: Column) -> Cell | None:
        """A row's `recorded_NAME` is what its column NAME would be with the numbers as recorded."""
        if isinstance(column, Part):
            part = row["parts"].get(column.key)
            return part and self.cell(part, column.column)
        if isinstance(column, Estimate):
            return self._estimate(row, column)
        if isinstance(column, tuple):
            if row.get(column[0]) is None:
                return None
            unit, low = self.unit(row, column[0]), row[column[0]]
            return Cell(unit.span(low, row[column[1]]), low, unit=unit)
        value = row.get(column) if isinstance(column, str) else column(row)
        if value is None or isinstance(value, Cell):
            return value
        if isinstance(value, str):
            return Cell(value) if value else None
        assert isinstance(column, str)
        unit, recorded = self.unit(row, column), row.get(f"recorded_{column}")
        differs = recorded is not None and unit.text(recorded) != unit.text(value)
        other = f"as recorded: {unit.text(recorded)}" if differs else None
        return Cell(unit.text(value), value, unit=unit, other=other)

    def _estimate(self, row: Row, column: Estimate) -> Cell | None:
        if not (cell := self.cell(row, column.name)):
            return None
        below = [self.span(row, column.name) or "no interval"]
        if not column.p_value or row[column.p_value] is None:
            return replace(cell, below=below)
        below.append(f"p {self.text(row, column.p_value)}")
        return replace(cell, below=below, is_clear=row[column.is_clear])

    def table(
        self,
        rows: Sequence[Row],
        headings: Mapping[str, Column],
        anchor: Callable[[Row], str | None] = lambda row: None,
        has_total: bool = False,
    ) -> Table:
        """Empty columns are left out, and a "Remark" that all rows share is said once."""
        columns, remark = {}, None
        for title, column in headings.items():
            cells = [self.cell(row, column) for row in rows]
            if title == "Remark" and len(cells) > 1 and cells[0] and len(set(cells)) == 1:
                remark = cells[0].text
            elif any(cells):
                heading, cells = _with_units(title, cells, isinstance(column, Part))
                columns[heading] = cells
        lines = [
            Line(cells, anchor(row), row.get("tags"))
            for row, cells in zip(rows, zip(*columns.values(), strict=True), strict=True)
        ]
        total = lines.pop() if has_total and lines else None
        return Table(list(columns), lines, total, remark)


def _with_units(
    title: str, cells: list[Cell | None], names_each: bool
) -> tuple[str, list[Cell | None]]:
    """Put the unit in the heading. If the cells' units differ, each cell may name its own."""
    units = [cell.unit for cell in cells if cell and cell.unit]
    if len(set(map(label_of, units))) == 1:
        return labelled(title, units[0]), cells
    if names_each:
        cells = [
            replace(cell, text=f"{cell.text} {label_of(cell.unit)}") if cell and cell.unit else cell
            for cell in cells
        ]
    return title, cells


def label_of(unit: Unit) -> str:
    """A share and a cost carry their own signs."""
    return "" if unit.name in ("share", "dollars") or unit.label == OWN else unit.label


def labelled(title: str, unit: Unit) -> str:
    return f"{title} ({label_of(unit)})" if label_of(unit) else title


def side_by_side(rows: Iterable[Row], keys: Sequence[str], across: str) -> list[Row]:
    """Make one row of those that share their keys. Its `parts` are they, by a further column."""
    return [
        same[0] | {"parts": {row[across]: row for row in same}}
        for same in grouped_by(rows, *keys).values()
    ]
