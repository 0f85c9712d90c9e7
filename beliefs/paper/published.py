"""Compare exported tables with the paper's, cell by cell."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

import yaml

from beliefs.diff import Change, compare_tables
from warehouse.study.paths import PACKAGE

_FROM_ROUNDED_FIGURES = "flat-tax-demogrant-appendix.csv"
_IN_NO_ORDER = "harness-disclosure.csv"


@dataclass
class Comparison:
    """Counts of published cells, and a line for each finding."""

    n_tables: int = 0
    n_cells: int = 0
    n_equal: int = 0
    last_place: list[str] = field(default_factory=list)
    different: list[str] = field(default_factory=list)


def numbered_files() -> list[str]:
    """Return the file names of the paper's 27 tables: those whose layout gives a number."""
    described = (
        model
        for file in (PACKAGE / "models/marts").rglob("*.yml")
        for model in yaml.safe_load(file.read_text(encoding="utf-8")).get("models", [])
    )
    layouts = (model.get("config", {}).get("meta", {}).get("export") for model in described)
    numbered = (each for each in layouts if isinstance(each, dict) and each.get("table"))
    return sorted(f"{layout['file']}.csv" for layout in numbered)


def compare_with_published(exports: Path, published: Path, names: Sequence[str]) -> Comparison:
    """Compare the named tables. Other files in either folder make no difference."""
    comparison = Comparison()
    for name in names:
        path, is_exported = published / name, (exports / name).exists()
        if not path.exists():
            comparison.different.append(f"{name}: not in the archive")
            continue
        diff = compare_tables(path, exports / name if is_exported else path)
        comparison.n_tables += 1
        comparison.n_cells += diff.n_cells
        if not is_exported:
            comparison.different.append(f"{name}: not exported")
            continue
        comparison.n_equal += diff.n_equal
        for other in diff.others:
            side = other.replace("in the first", "published").replace("in the second", "ours")
            comparison.different.append(f"{name} | {side}")
        if diff.moves and name != _IN_NO_ORDER:
            comparison.different.append(f"{name}: the rows are in another order")
        for change in diff.changes:
            is_rounding = name == _FROM_ROUNDED_FIGURES and _is_in_last_place(change)
            cells = f"{change.after}, published {change.before}"
            (comparison.last_place if is_rounding else comparison.different).append(
                f"{name} | {change.row} | {change.column}: {cells}"
            )
    return comparison


def _is_in_last_place(change: Change) -> bool:
    places = max(len(text.partition(".")[2]) for text in (change.before, change.after))
    return [abs(amount) for amount in change.amounts] == [Decimal(10) ** -places]
