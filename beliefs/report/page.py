"""What a page is made of: tables of cells, charts, and numbers written for a reader."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from warehouse.exporting.notation import Notation

Row = dict[str, Any]
Writer = Callable[[float], str]


@dataclass(frozen=True)
class Page:
    """`charts` gives each chart's kind, data and parameters. Those in `figures` are also saved."""

    path: str
    template: str
    title: str
    values: Mapping[str, Any] = field(default_factory=dict)
    charts: Mapping[str, Row] = field(default_factory=dict)
    figures: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cell:
    """A table is a list of rows, each a dictionary from heading to a Cell, text or None.

    `value` sorts the column, and `other` is what the other reading gives, where that differs.
    """

    text: str
    value: float | None = None
    href: str | None = None
    other: str | None = None


def plain(value: float) -> str:
    return Notation(3)(round(value, 6))


def count(value: float) -> str:
    return f"{value:,.0f}"


def percent(value: float) -> str:
    return f"{round(value, 2) + 0.0:.0%}"


def dollars(value: float) -> str:
    return f"${value:,.2f}"


def p_value(value: float) -> str:
    return "under 0.001" if value < 0.001 else f"{value:.3f}"


def written(value: float | None, write: Writer = plain) -> str:
    return "—" if value is None else write(value).replace("-", "−")


def number(value: float | None, write: Writer = plain, other: float | None = None) -> Cell | None:
    """Return None for an unknown value, so that a column of them is left out."""
    if value is None:
        return None
    text, other_text = written(value, write), written(other, write)
    return Cell(text, value, other=None if other is None or other_text == text else other_text)


def interval(low: float | None, high: float | None, write: Writer = plain) -> Cell | None:
    return None if low is None else Cell(f"{written(low, write)} to {written(high, write)}", low)


def counted(n: float, noun: str, plural: str = "") -> str:
    return f"{count(n)} {noun if n == 1 else plural or noun + 's'}"
