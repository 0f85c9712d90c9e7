"""Write a printed table in each file format, keeping text as text."""

import csv
import io
from collections.abc import Iterable, Sequence

from warehouse.layouts import Text


def to_csv(rows: Iterable[Sequence[str]]) -> str:
    """Return CSV in which no text can become a spreadsheet formula, while numbers stay numbers."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerows([_defused(cell) for cell in row] for row in rows)
    return output.getvalue()


def _defused(cell: str) -> str:
    is_formula = isinstance(cell, Text) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
