"""Write and label a mart's columns by the units that their YAML states."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from beliefs.report.drawing.axes import Axis
from beliefs.report.page import Cell, Row, Writer, interval, number, plain, written
from warehouse.exporting.units import BY_ROW, OWN, UNITS, Unit

Names = str | tuple[str, str]  # one column, or the two ends of an interval

POOLED: dict[str, Names] = {"Center": "center", "90% interval": ("pooled_p05", "pooled_p95")}


@dataclass(frozen=True)
class Columns:
    """The columns of one mart. A number whose column states no unit cannot be printed."""

    units: Mapping[str, Unit]
    quantities: Mapping[str, Row]

    def unit(self, row: Row, name: str) -> Unit:
        unit = UNITS["count"] if name.startswith("n_") else self.units[name]
        return UNITS[row["unit"]] if unit.name == BY_ROW else unit

    def writer(self, row: Row, name: str) -> Writer:
        if write := self.unit(row, name).write:
            return write
        return self.quantities[row["quantity_id"]]["write"] if row.get("quantity_id") else plain

    def text(self, row: Row, name: str) -> str:
        return written(row[name], self.writer(row, name))

    def heading(self, title: str, row: Row, name: str) -> str:
        """A share carries its percent sign, and a quantity's own unit is stated beside it."""
        unit = self.unit(row, name)
        if unit.name == OWN and row.get("unit_name"):
            return f"{title} ({row['unit_name']})"
        return f"{title} ({unit.label})" if _is_labelled(unit) else title

    def cell(self, row: Row, names: Names, recorded: Row | None = None) -> Cell | None:
        """`recorded` has what some of the columns would be with the numbers as recorded."""
        first = names if isinstance(names, str) else names[0]
        if row.get(first) is None:
            return None
        write, other = self.writer(row, first), None
        if isinstance(names, str):
            own = number(row[first], write)
            other = number((recorded or {}).get(first), write)
        else:
            own = interval(row[first], row[names[1]], write)
        assert own
        differing = f"as recorded: {other.text}" if other and other.text != own.text else None
        return replace(own, unit=self.unit(row, first).name, other=differing)

    def cells(self, row: Row, columns: Mapping[str, Names], recorded: Row | None = None) -> Row:
        """Return part of a table's row, from the column or the interval under each title."""
        found = {}
        for title, names in columns.items():
            heading = self.heading(title, row, names) if isinstance(names, str) else title
            found[heading] = self.cell(row, names, recorded)
        return found

    def estimate(self, title: str, row: Row, name: str, p_value: str | None = None) -> Row:
        """Return one cell, with its 95% interval and its adjusted p-value beneath the number."""
        cell, ends = self.cell(row, name), self.cell(row, (f"{name}_low", f"{name}_high"))
        below = [ends.text if ends else "no interval"]
        if p_value and row[p_value] is not None:
            below.append(f"p {self.text(row, p_value)}")
        is_clear = bool(row.get("is_clear"))
        return {
            self.heading(title, row, name): cell and replace(cell, below=below, is_clear=is_clear)
        }

    def axis(self, title: str, row: Row, name: str) -> Axis:
        return Axis.in_unit(self.heading(title, row, name), self.unit(row, name))


def _is_labelled(unit: Unit) -> bool:
    return bool(unit.label and unit.write) and unit.name != "share"


def ends(row: Row, name: str) -> Row:
    """Return what `plots.intervals` draws of a column that has an interval."""
    return {"center": row[name], "low": row[f"{name}_low"], "high": row[f"{name}_high"]}
