"""Compare exported tables with the paper's, cell by cell."""

import csv
import re
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

_FROM_ROUNDED_FIGURES = "flat-tax-demogrant-appendix.csv"
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_IN_NO_ORDER = "harness-disclosure.csv"


@dataclass
class Comparison:
    """Counts of published cells, and a line for each finding."""

    n_tables: int = 0
    n_cells: int = 0
    n_equal: int = 0
    last_place: list[str] = field(default_factory=list)
    different: list[str] = field(default_factory=list)


def compare_with_published(exports: Path, published: Path) -> Comparison:
    """Match rows by their labels, so that one row out of place is one finding."""
    comparison = Comparison()
    for path in sorted(published.glob("*.csv")):
        header, theirs = _read(path)
        comparison.n_tables += 1
        comparison.n_cells += len(header) * len(theirs)
        if not (exports / path.name).exists():
            comparison.different.append(f"{path.name}: not exported")
            continue
        our_header, ours = _read(exports / path.name)
        if our_header != header:
            comparison.different.append(f"{path.name}: the header is {our_header}, not {header}")
            continue
        _compare_rows(comparison, path.name, header, ours, theirs)
    return comparison


def _compare_rows(
    comparison: Comparison,
    name: str,
    header: list[str],
    our_rows: list[list[str]],
    their_rows: list[list[str]],
) -> None:
    width = 1 if len({row[0] for row in their_rows}) == len(their_rows) else 2
    ours, theirs = ({" / ".join(r[:width]): r for r in rows} for rows in (our_rows, their_rows))
    if ours.keys() == theirs.keys() and list(ours) != list(theirs) and name != _IN_NO_ORDER:
        comparison.different.append(f"{name}: the rows are in another order")
    for key in sorted(ours.keys() ^ theirs.keys()):
        comparison.different.append(f"{name} | {key}: {'extra' if key in ours else 'missing'} row")
    for key in filter(ours.__contains__, theirs):
        for column, our, their in zip(header, ours[key], theirs[key], strict=False):
            finding = f"{name} | {key} | {column}: {our}, published {their}"
            if is_same_value(our, their):
                comparison.n_equal += 1
            elif name == _FROM_ROUNDED_FIGURES and _is_off_in_last_place(our, their):
                comparison.last_place.append(finding)
            else:
                comparison.different.append(finding)


def is_same_value(first: str, second: str) -> bool:
    """Whether two cells print the same thing, taking 2 and 2.0 for one number."""
    are_numbers = _PLAIN_NUMBER.fullmatch(first) and _PLAIN_NUMBER.fullmatch(second)
    return Decimal(first) == Decimal(second) if are_numbers else first == second


def _is_off_in_last_place(our: str, their: str) -> bool:
    first, second = (re.sub("[$,]", "", text) for text in (our, their))
    if not (_PLAIN_NUMBER.fullmatch(first) and _PLAIN_NUMBER.fullmatch(second)):
        return False
    places = max(len(text.partition(".")[2]) for text in (first, second))
    return abs(Decimal(first) - Decimal(second)) <= Decimal(10) ** -places


def _read(path: Path) -> tuple[list[str], list[list[str]]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = list(csv.reader(file)) or [[]]
    return header, rows
