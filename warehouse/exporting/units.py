"""What a column's numbers are measured in, and so how they are labelled and written.

A column states its unit once, as `config: {meta: {unit: widths}}` in its YAML. A build stores that
in brackets at the end of the column's comment, where the shell, the exports and the report find it.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import duckdb

from warehouse.exporting.notation import Notation, fixed

OWN, BY_ROW = "own unit", "by row"  # the second says that the row's column `unit` has it
MISSING = "—"


def _percentage(value: float) -> str:
    """Only none reads as 0%, and only all as 100%.

    >>> [_percentage(x) for x in (0, 0.0004, 0.9375, 0.9996, 1)]
    ['0.0%', '0.04%', '93.8%', '99.96%', '100.0%']
    """
    if 1e-12 < value < 0.001:
        return f"{Notation(2)(100 * value)}%"
    if 0.999 < value < 1 - 1e-12:
        return f"{Notation(12)(100 - float(Notation(2)(100 - 100 * value)))}%"
    return f"{fixed(100 * value, 1)}%"


def _ratio(value: float) -> str:
    return fixed(value, 3) if value >= 0.01 else f"{value:.2g}"


def _p_value(value: float) -> str:
    return "under 0.001" if value < 0.001 else fixed(value, 3)


@dataclass(frozen=True)
class Unit:
    """`label` follows a heading, and `meaning` explains it. `neutral` is the value of no effect."""

    name: str
    label: str = ""
    meaning: str = ""
    write: Callable[[float], str] = field(default=Notation(3))
    neutral: float = 0

    def text(self, value: float | None) -> str:
        """Write a number for a reader."""
        return MISSING if value is None else self.write(value).replace("-", "−")

    def span(self, low: float, high: float) -> str:
        return f"{self.text(low)} to {self.text(high)}"

    def in_full(self, value: float) -> str:
        """Write a number that someone stated, or the tick of an axis, with all of its digits.

        >>> UNITS["share"].in_full(0.1234), UNITS["widths"].in_full(-0.5)
        ('12.34%', '−0.5')
        """
        notation = self.write if isinstance(self.write, Notation) else Notation()
        factor = 100 if self.name in ("share", "change of share") else 1
        digits = replace(self, write=replace(notation, digits=12)).text(factor * value)
        return f"{digits}%" if self.name == "share" else digits


_KNOWN = (
    Unit(OWN, OWN, "Own unit is that of the row's questions."),
    Unit(
        "working scale",
        "working scale",
        "The working scale is the quantity's own unit, or its log or logit if it is pooled so.",
    ),
    Unit("mixed units", "mixed units", "A figure in mixed units averages quantities as they are."),
    Unit(
        "widths",
        "widths",
        "A width is the length of a usual 90% interval for the quantity.",
        lambda value: fixed(value, 3),
    ),
    Unit("ratio", "ratio", write=_ratio, neutral=1),
    Unit("share", "share", write=_percentage),
    Unit("change of share", "percentage points", write=lambda value: fixed(100 * value, 1)),
    Unit("score", write=lambda value: fixed(value, 3)),
    Unit("p-value", write=_p_value),
    Unit("count", write=lambda value: fixed(value, 0)),
    Unit("dollars", "US dollars", write=lambda value: f"${fixed(value, 2)}"),
    Unit(BY_ROW),
)
UNITS = {unit.name: unit for unit in _KNOWN}


def read_units(connection: duckdb.DuckDBPyConnection) -> dict[str, dict[str, Unit]]:
    """Return the units by mart and column. One that we do not know is its own label."""
    units: dict[str, dict[str, Unit]] = defaultdict(dict)
    for mart, column, comment in connection.sql(
        "select table_name, column_name, comment from duckdb_columns() "
        "where schema_name = 'main' and comment like '%]'"
    ).fetchall():
        if found := re.search(r"\[unit: (.*)\]$", comment):
            units[mart][column] = UNITS.get(found[1]) or Unit(found[1], found[1])
    return units
